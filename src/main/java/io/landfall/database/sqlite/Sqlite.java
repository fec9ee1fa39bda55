package io.landfall.database.sqlite;

import io.landfall.delivery.DatabaseSettings;
import io.landfall.failure.Excerpt;
import io.landfall.failure.Misconfiguration;
import io.landfall.merge.dialect.Access;
import io.landfall.merge.dialect.Diagnosis;
import io.landfall.merge.dialect.Dialect;
import io.landfall.merge.dialect.Locking;
import io.landfall.merge.dialect.QueryCursor;
import io.landfall.merge.dialect.Session;
import io.landfall.merge.dialect.Stage;
import io.landfall.merge.dialect.Syntax;
import io.landfall.merge.dialect.TableRows;
import io.landfall.merge.dialect.TableScan;
import io.landfall.table.Column;
import io.landfall.table.RowCursor;
import io.landfall.table.Table;
import io.landfall.table.TableName;
import java.io.File;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import org.sqlite.JDBC;

/** The embedded SQLite. */
public final class Sqlite implements Dialect {
  private static final int BUSY_MILLIS = 60_000;

  /** In SQLite's notation for 32 MB. */
  private static final String CACHE_SIZE = "-32768";

  private final SqliteSyntax syntax = new SqliteSyntax();
  private final SqliteLocking locking = new SqliteLocking();

  public static Session connect(DatabaseSettings settings, boolean toRead) throws SQLException {
    SqliteLibrary.load();
    Properties properties = new Properties();
    properties.setProperty("foreign_keys", "true");
    properties.setProperty("busy_timeout", String.valueOf(BUSY_MILLIS));
    properties.setProperty("cache_size", CACHE_SIZE);
    properties.setProperty("mmap_size", String.valueOf(256 << 20));
    properties.setProperty("jdbc.get_generated_keys", "false");
    properties.putAll(settings.properties());
    String file = settings.url().substring(JDBC.PREFIX.length()).split("\\?", 2)[0];
    if (toRead && wouldBeCreated(file)) {
      return Session.standIn(JDBC.createConnection(JDBC.PREFIX, properties), new Sqlite());
    }
    try {
      return new Session(JDBC.createConnection(settings.url(), properties), new Sqlite());
    } catch (SQLException error) {
      Diagnosis diagnosis = SqliteErrors.diagnose(error);
      if (diagnosis.cause() != Diagnosis.Cause.SETUP) {
        throw error;
      }

      throw new Misconfiguration(
          "Cannot open the SQLite file %s: %s. Check the file and that its folder can be written to, or name another with --db jdbc:sqlite:PATH."
              .formatted(Excerpt.oneLine(file.split("[;&]", 2)[0]), diagnosis.message()));
    }
  }

  /**
   * The driver gives names such as {@code :memory:} and {@code file:shop.db} their own meanings.
   */
  private static boolean wouldBeCreated(String name) {
    File file = new File(name).getAbsoluteFile();
    return !name.startsWith(":")
        && !name.startsWith("file:")
        && !file.exists()
        && Objects.requireNonNull(file.getParentFile()).canWrite();
  }

  @Override
  public String name() {
    return "sqlite";
  }

  @Override
  public boolean has(Capability capability) {
    return switch (capability) {
      case UNIQUE_PER_ROW, MOVES_IDENTITY, TRANSACTIONAL_DDL, CHEAP_READ -> true;
      // Binding the cells takes nearly all the time, so a direct load would save none.
      case MERGE, MERGE_BY_SOURCE, DIRECT_LOAD, COUNTING_MERGE -> false;
    };
  }

  @Override
  public Syntax syntax() {
    return syntax;
  }

  @Override
  public List<Table> begin(Session session, List<TableName> names, Access access)
      throws SQLException {
    locking.begin(session, access);
    return describe(session, names);
  }

  @Override
  public List<Table> describe(Session session, List<TableName> names) throws SQLException {
    SqliteCatalog catalog = new SqliteCatalog(session, syntax);
    List<Table> tables = new ArrayList<>();
    for (TableName name : names) {
      tables.add(catalog.describe(name));
    }
    return tables;
  }

  @Override
  public Stage stage(Session session, Stage.Request request, RowCursor rows) throws SQLException {
    String relation = "temp." + request.name();
    List<Column> columns = request.columns();
    session.execute(
        List.of(syntax.createStage(relation, columns), "PRAGMA temp.cache_size = " + CACHE_SIZE));
    session.afterwards("DROP TABLE IF EXISTS " + relation);
    long count = Inserts.fill(session, relation, columns, rows);
    if (!request.key().isEmpty()) {
      session.execute(syntax.indexStage(relation, request.key()));
    }
    return new Stage(relation, count);
  }

  @Override
  public Stage derive(Session session, String name, String query, List<Column> key)
      throws SQLException {
    String relation = "temp." + name;
    session.execute("CREATE TABLE " + relation + " AS\n" + query);
    session.afterwards("DROP TABLE IF EXISTS " + relation);
    if (!key.isEmpty()) {
      session.execute(syntax.indexStage(relation, key));
    }
    return new Stage(relation, session.number("SELECT COUNT(*) FROM " + relation));
  }

  @Override
  public Locking locking() {
    return locking;
  }

  @Override
  public void checkKey(Session session, Table table, List<Column> key) throws SQLException {
    for (Column column : key) {
      if (table.columns().contains(column)) {
        KeySpelling.check(session, table, column);
      }
    }
  }

  @Override
  public RowCursor read(Session session, String query, List<Column> columns) throws SQLException {
    QueryCursor.TextReader cells = SqliteMapping::text;
    return new QueryCursor(session, query, columns, cells);
  }

  @Override
  public TableScan scan(TableRows table, List<Column> columns, long limit) throws SQLException {
    return new StoredRows(table, columns, limit);
  }

  @Override
  public Diagnosis diagnose(SQLException error) {
    return SqliteErrors.diagnose(error);
  }
}
