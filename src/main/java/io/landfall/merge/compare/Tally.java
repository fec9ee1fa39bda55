package io.landfall.merge.compare;

import io.landfall.delivery.DeleteOptions;
import io.landfall.delivery.RowLimit;
import io.landfall.merge.sql.Fragments;
import io.landfall.merge.sql.Relation;
import io.landfall.merge.sql.RowCounts;
import io.landfall.merge.sql.RowRules;
import java.sql.ResultSet;
import java.sql.SQLException;

/**
 * The answer to the one query from which all counts follow.
 *
 * @param pairs pairs of a staged row and a table row with the same key
 * @param matched staged rows in such a pair
 * @param renumbered pairs whose identity values differ
 */
public record Tally(
    long pairs,
    long matched,
    long changed,
    long updatable,
    long renumbered,
    long insertable,
    long tableRows,
    long inScope,
    long doomed) {

  /** Stands for a count that follows from the others, or that nobody needs. */
  static final long NOT_COUNTED = -1;

  /** Rows that only the table has are counted up to here, beyond a multiple of the file's rows. */
  private static final long COUNT_AT_LEAST = 50_000;

  static long countUpTo(long stagedRows) {
    return COUNT_AT_LEAST + stagedRows * 4;
  }

  /** Returns the query. It reads all of the table only where a delete needs that. */
  public static String query(Fragments sql, long stagedRows, boolean differences) {
    String insertable =
        sql.staging().rules().insertIf().isEmpty()
            ? "" + NOT_COUNTED
            : new RowCounts(sql).insertable();
    return query(sql, stagedRows, differences, insertable, matches(sql));
  }

  /** Returns a query that takes each staged row for an update, and counts only the deletes. */
  static String assumingUpdates(Fragments sql, long stagedRows) {
    String matches =
        "SELECT %1$s AS pairs, %1$s AS matched, %1$s AS changed, %1$s AS updatable, 0 AS renumbered"
            .formatted(stagedRows);
    return query(sql, stagedRows, false, "" + NOT_COUNTED, matches);
  }

  private static String query(
      Fragments sql, long stagedRows, boolean differences, String insertable, String matches) {
    RowCounts counts = new RowCounts(sql);
    RowRules rules = sql.staging().rules();
    Relation listed = sql.staging().listed();
    boolean deletes = sql.plan().deletes();
    boolean filtered = !rules.deleteIf().isEmpty();
    boolean measured =
        (listed == null || differences)
            ? filtered
            : sql.plan()
                .options()
                .find(DeleteOptions.MAX_DELETE)
                .filter(RowLimit::percentage)
                .isPresent();
    return """
        SELECT Matches.pairs, Matches.matched, Matches.changed, Matches.updatable, Matches.renumbered,
          %s AS insertable,
          %s AS table_rows,
          %s AS in_scope,
          %s AS doomed
        FROM (%s) AS Matches"""
        .formatted(
            insertable,
            listed != null
                ? NOT_COUNTED
                : deletes ? counts.all() : counts.upTo(countUpTo(stagedRows)),
            deletes && measured ? counts.inScope() : NOT_COUNTED,
            deletes && (filtered || !sql.deletesEveryUnmatchedRow())
                ? counts.doomed()
                : NOT_COUNTED,
            matches);
  }

  private static String matches(Fragments sql) {
    RowRules rules = sql.staging().rules();
    return """
        SELECT %s AS pairs, %s AS matched, %s AS changed, %s AS updatable, %s AS renumbered
        FROM (
          SELECT %s AS this_row,
            CASE WHEN %s THEN 1 END AS is_changed,
            %s AS is_allowed,
            CASE WHEN %s THEN 1 END AS is_renumbered
          FROM %s) AS Pairs"""
        .formatted(
            sql.syntax().count("*"),
            sql.syntax().count(sql.mayMatchSeveral() ? "DISTINCT this_row" : "*"),
            sql.syntax().count("is_changed"),
            sql.syntax().count(rules.updateIf().isEmpty() ? "is_changed" : "is_allowed"),
            sql.syntax().count("is_renumbered"),
            sql.rowNumber("Source"),
            sql.changed(),
            rules.updateIf().isEmpty() ? "1" : "CASE WHEN " + sql.updatable() + " THEN 1 END",
            new RowCounts(sql).renumbered(),
            sql.joined(sql.sourceRows()));
  }

  static Tally read(ResultSet row) throws SQLException {
    return new Tally(
        row.getLong(1),
        row.getLong(2),
        row.getLong(3),
        row.getLong(4),
        row.getLong(5),
        row.getLong(6),
        row.getLong(7),
        row.getLong(8),
        row.getLong(9));
  }
}
