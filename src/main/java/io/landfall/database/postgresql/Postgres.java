package io.landfall.database.postgresql;

import io.landfall.delivery.DatabaseSettings;
import io.landfall.failure.Misconfiguration;
import io.landfall.merge.dialect.Access;
import io.landfall.merge.dialect.Diagnosis;
import io.landfall.merge.dialect.Dialect;
import io.landfall.merge.dialect.Locking;
import io.landfall.merge.dialect.Session;
import io.landfall.merge.dialect.Stage;
import io.landfall.merge.dialect.Syntax;
import io.landfall.table.Column;
import io.landfall.table.RowCursor;
import io.landfall.table.Table;
import io.landfall.table.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** PostgreSQL 15 and later. */
public final class Postgres implements Dialect {

  /**
   * In earlier minor versions, MERGE leaves generated columns stale, mishandles rows that change
   * partition or that a trigger changes, or blanks a row that it should delete.
   */
  private static final Map<Integer, Integer> FIRST_SOUND_MERGE = Map.of(15, 7, 16, 3, 17, 1);

  private final PostgresSyntax syntax = new PostgresSyntax();
  private final PostgresLocking locking = new PostgresLocking(syntax);
  private final int major;
  private final int minor;

  public Postgres(int major, int minor) {
    this.major = major;
    this.minor = minor;
  }

  public static Session connect(DatabaseSettings settings) throws SQLException {
    Connection connection = PostgresLogin.open(settings);
    int version = connection.getMetaData().getDatabaseMajorVersion();
    if (version < PostgresLogin.OLDEST_VERSION) {
      connection.close();
      throw new Misconfiguration(
          "PostgreSQL " + version + " is too old: Landfall needs 15 or later.");
    }
    return new Session(
        connection, new Postgres(version, connection.getMetaData().getDatabaseMinorVersion()));
  }

  @Override
  public String name() {
    return "postgresql";
  }

  @Override
  public boolean has(Capability capability) {
    return switch (capability) {
      case MERGE -> minor >= FIRST_SOUND_MERGE.getOrDefault(major, 0);
      case MERGE_BY_SOURCE -> major >= 17;
      // RETURNING came with 17. Before 17.7, MERGE could misjudge a row that two others had
      // changed.
      case COUNTING_MERGE -> major > 17 || (major == 17 && minor >= 7);
      default -> true;
    };
  }

  @Override
  public Syntax syntax() {
    return syntax;
  }

  @Override
  public List<Table> begin(Session session, List<TableName> names, Access access)
      throws SQLException {
    return lookUp(session, names, access).description().run();
  }

  @Override
  public Lookup lookUp(Session session, List<TableName> names, Access access) throws SQLException {
    List<TableName> exact =
        new PostgresCatalog(session, syntax).begin(names, access, locking.begin(access, major));
    return new Lookup(exact, () -> describe(session, exact));
  }

  @Override
  public TableName exactName(Session session, TableName name) throws SQLException {
    return new PostgresCatalog(session, syntax).exactNames(List.of(name), List.of()).get(0);
  }

  @Override
  public List<Table> describe(Session session, List<TableName> names) throws SQLException {
    return new PostgresCatalog(session, syntax).describe(names);
  }

  @Override
  public boolean hasType(Session session, String sqlType) throws SQLException {
    return session
        .query("SELECT to_regtype(?) IS NOT NULL", row -> row.getBoolean(1), sqlType)
        .get(0);
  }

  @Override
  public Stage stage(Session session, Stage.Request request, RowCursor rows) throws SQLException {
    String relation = "pg_temp." + request.name();
    session.execute(syntax.createStage(relation, request.columns()));
    long count = Copy.in(session, "COPY " + relation + " FROM STDIN", rows, true);
    if (!request.key().isEmpty()) {
      session.execute(syntax.analyze(relation, request.key()));
    }
    return new Stage(relation, count);
  }

  @Override
  public Stage derive(Session session, String name, String query, List<Column> key)
      throws SQLException {
    String relation = "pg_temp." + name;
    String create = syntax.snapshot(relation, query);
    return new Stage(
        relation,
        Results.firstCount(
            session, key.isEmpty() ? create : create + ";\n" + syntax.analyze(relation, key)));
  }

  @Override
  public Locking locking() {
    return locking;
  }

  @Override
  public long loadDirectly(Session session, Table table, List<Column> columns, RowCursor rows)
      throws SQLException {
    String sql =
        "COPY " + syntax.name(table.name()) + " (" + syntax.names(columns) + ") FROM STDIN";
    return Copy.in(session, sql, rows, false);
  }

  /** A hash join would lock the rows in no order. */
  @Override
  public Merged mergeCounting(Session session, String merge) throws SQLException {
    String counting =
        """
        WITH Written AS (%s
        RETURNING merge_action() AS action)
        SELECT count(*) FILTER (WHERE action = 'INSERT'), count(*) FILTER (WHERE action = 'UPDATE') FROM Written"""
            .formatted(merge.replaceFirst(";$", ""));
    try (Results results =
        new Results(
            session,
            List.of(
                "SET LOCAL enable_hashjoin = off",
                counting,
                "SET LOCAL enable_hashjoin TO DEFAULT"))) {
      return results.next(row -> new Merged(row.getLong(1), row.getLong(2))).get(0);
    }
  }

  @Override
  public RowCursor read(Session session, String query, List<Column> columns) throws SQLException {
    return new CopyCursor(session, query, columns);
  }

  @Override
  public Diagnosis diagnose(SQLException error) {
    return PostgresErrors.diagnose(error);
  }
}
