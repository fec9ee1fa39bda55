package io.landfall.merge.dialect;

import io.landfall.table.Column;
import io.landfall.table.RowCursor;
import io.landfall.table.Table;
import io.landfall.table.TableName;
import java.sql.SQLException;
import java.util.List;

/** Everything in which one database differs from another. An instance serves one connection. */
public interface Dialect {

  /** What an engine can do, or has to be treated for. */
  enum Capability {
    MERGE,
    /** MERGE has {@code WHEN NOT MATCHED BY SOURCE}. */
    MERGE_BY_SOURCE,
    /** {@link #mergeCounting} works. */
    COUNTING_MERGE,
    /** Unique indexes are checked after each row, not at the statement's end. */
    UNIQUE_PER_ROW,
    /** The identity generator can be moved past delivered values. */
    MOVES_IDENTITY,
    /** DDL, and so staging, can be part of the merge's transaction. */
    TRANSACTIONAL_DDL,

    /** Reading a row out is much cheaper than staging it. */
    CHEAP_READ,
    /** {@link #loadDirectly} works. */
    DIRECT_LOAD
  }

  /** Returns the name that configuration uses, such as {@code postgresql}. */
  String name();

  boolean has(Capability capability);

  Syntax syntax();

  Locking locking();

  /** Returns whether tables must be locked to be read in one state, for want of snapshots. */
  default boolean locksToReadConsistently() {
    return false;
  }

  /**
   * Starts a transaction (the connection does not auto-commit) and describes the tables, in as few
   * round trips as the engine allows. It locks none. A name matches exactly, or else ignoring case.
   *
   * @return one table for each name, in order
   */
  List<Table> begin(Session session, List<TableName> names, Access access) throws SQLException;

  /** Tables whose exact names are known, and which are described only on request. */
  record Lookup(List<TableName> names, SqlTask<List<Table>> description) {}

  /** Begins like {@link #begin}, but leaves for later what could wait for a lock on a table. */
  default Lookup lookUp(Session session, List<TableName> names, Access access) throws SQLException {
    List<Table> tables = begin(session, names, access);
    List<TableName> exact = tables.stream().map(Table::name).toList();
    // By then, another run may have created one.
    boolean outdates =
        locking().runExclusion() == Locking.RunExclusion.RUN_LOCK
            && !tables.stream().allMatch(Table::exists);
    return new Lookup(exact, () -> outdates ? describe(session, exact) : tables);
  }

  /** Describes tables again within the transaction, as after DDL. */
  List<Table> describe(Session session, List<TableName> names) throws SQLException;

  /** Returns a name as the catalog spells it, within the transaction. */
  default TableName exactName(Session session, TableName name) throws SQLException {
    return describe(session, List.of(name)).get(0).name();
  }

  /** Returns a table's bare name in a form that queries and changes take for the same table. */
  default String inCurrentSchema(Session session, String name) throws SQLException {
    return name;
  }

  /** Returns whether a type that table JSON declares exists here, as a user's own may not. */
  default boolean hasType(Session session, String sqlType) throws SQLException {
    return true;
  }

  /**
   * Creates a temporary table and fills it. Its first column, {@link Stage#ROW_NUMBER}, holds each
   * row's number; the others have the names, types and collations of the given columns, are all
   * nullable, and generate nothing. Whatever must be removed goes to {@link Session#afterwards}.
   */
  Stage stage(Session session, Stage.Request request, RowCursor rows) throws SQLException;

  /**
   * Creates a temporary table with a query's rows, into which more can be inserted.
   *
   * @param query names each column, and has neither WITH nor ORDER BY
   * @param key the columns on which the result will be joined
   */
  Stage derive(Session session, String name, String query, List<Column> key) throws SQLException;

  /** Refuses a key under which equal values of the file and the table might not match. */
  default void checkKey(Session session, Table table, List<Column> key) throws SQLException {}

  /** Inserts rows straight into the table, with every constraint checked; returns how many. */
  default long loadDirectly(Session session, Table table, List<Column> columns, RowCursor rows)
      throws SQLException {
    throw new UnsupportedOperationException(name() + " has no direct load");
  }

  /** How many rows a MERGE has written. */
  record Merged(long inserted, long updated) {}

  /**
   * Runs a MERGE on rows that are not locked yet, in the order of its source or of the key. A row
   * that another writer has changed meanwhile is judged as it is then.
   */
  default Merged mergeCounting(Session session, String merge) throws SQLException {
    throw new UnsupportedOperationException(name() + " cannot count what a MERGE writes");
  }

  /**
   * Streams a query whose select list is {@link Syntax#asText} of each of the columns. The session
   * is busy until the cursor is closed.
   */
  default RowCursor read(Session session, String query, List<Column> columns) throws SQLException {
    QueryCursor.TextReader cells = (row, index, column) -> row.getString(index);
    return new QueryCursor(session, query, columns, cells);
  }

  /**
   * Streams up to so many of a table's rows. Staging a row's text must give the very same values.
   */
  default TableScan scan(TableRows table, List<Column> columns, long limit) throws SQLException {
    String query = syntax().selectFirst(limit, table.asText(columns), table.from());
    return TableScan.exact(read(table.session(), query, columns));
  }

  /** Says what an error of the driver means. */
  Diagnosis diagnose(SQLException error);

  /** Commits, or fails if the transaction is no longer the one that was begun. */
  default void commit(Session session) throws SQLException {
    session.connection().commit();
  }
}
