package io.landfall.database.sqlserver;

import io.landfall.database.tsql.CatalogQueries;
import io.landfall.database.tsql.StageTable;
import io.landfall.database.tsql.TransactDialect;
import io.landfall.merge.dialect.Access;
import io.landfall.merge.dialect.JsonBatches;
import io.landfall.merge.dialect.Locking;
import io.landfall.merge.dialect.Session;
import io.landfall.merge.dialect.Stage;
import io.landfall.table.RowCursor;
import io.landfall.table.type.TypedRow;
import java.sql.SQLException;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** SQL Server and Azure SQL. */
public class SqlServerDialect extends TransactDialect {
  /** Up to this many bytes, parsing JSON is quicker than bulk copy's extra round trips. */
  protected static final int LONGEST_JSON = 256 * 1024;

  private static final Pattern TYPE_NAME = Pattern.compile("(?:\\[[^]]++]|[^\\s(\\[]++)++");

  private final SqlServerLocking locking;
  private final Server server;
  private final int longestJson;

  public SqlServerDialect(Server server) {
    this(server, server.openJson() ? LONGEST_JSON : 0);
  }

  SqlServerDialect(Server server, int longestJson) {
    this(new SqlServerSyntax(), new CatalogQueries(), SqlServerLocking::new, server, longestJson);
  }

  protected SqlServerDialect(
      SqlServerSyntax syntax,
      CatalogQueries queries,
      BiFunction<SqlServerSyntax, Server, SqlServerLocking> locking,
      Server server,
      int longestJson) {
    super(syntax, queries);
    this.locking = locking.apply(syntax, server);
    this.server = server;
    this.longestJson = longestJson;
  }

  @Override
  public String name() {
    return "sqlserver";
  }

  @Override
  public boolean has(Capability capability) {
    return switch (capability) {
      case MERGE, MERGE_BY_SOURCE, MOVES_IDENTITY, TRANSACTIONAL_DDL, CHEAP_READ -> true;
      case UNIQUE_PER_ROW, DIRECT_LOAD, COUNTING_MERGE -> false;
    };
  }

  @Override
  public Locking locking() {
    return locking;
  }

  @Override
  public boolean locksToReadConsistently() {
    return !server.snapshots();
  }

  @Override
  protected String settings(Access access) {
    return locking.begin(access);
  }

  @Override
  public void commit(Session session) throws SQLException {
    locking.commit(session);
  }

  /** Looks up the name alone, without a length or IDENTITY. */
  @Override
  public boolean hasType(Session session, String sqlType) throws SQLException {
    Matcher name = TYPE_NAME.matcher(sqlType);
    return name.lookingAt()
        && session.number("SELECT COALESCE(TYPE_ID(" + syntax().literal(name.group()) + "), 0)")
            != 0;
  }

  /** Sends the first rows as JSON, and whatever follows them by bulk copy. */
  @Override
  protected long fill(Session session, StageTable stage, Stage.Request request, RowCursor rows)
      throws SQLException {
    RowCursor respelled = stage.respell(rows);
    JsonBatches batches = new JsonBatches(respelled, longestJson);
    String json = longestJson == 0 ? null : batches.next();
    long count = json == null ? 0 : session.update(stage.insertFrom("?"), json);
    TypedRow next = batches.pending();
    if (next != null) {
      new BulkRows(stage, next, respelled).send(session);
      count = session.number(stage.count());
    }
    return count;
  }
}
