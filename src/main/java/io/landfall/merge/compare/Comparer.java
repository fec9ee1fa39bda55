package io.landfall.merge.compare;

import io.landfall.failure.Refusal;
import io.landfall.merge.describe.Description;
import io.landfall.merge.describe.Plan;
import io.landfall.merge.dialect.Dialect;
import io.landfall.merge.dialect.Session;
import io.landfall.merge.run.Counts;
import io.landfall.merge.run.StartOver;
import io.landfall.merge.sql.Claim;
import io.landfall.merge.sql.DeleteGuard;
import io.landfall.merge.sql.Fragments;
import io.landfall.merge.sql.Reduction;
import io.landfall.merge.sql.RowCounts;
import io.landfall.merge.sql.RowRules;
import io.landfall.merge.sql.ShownValues;
import io.landfall.merge.stage.Staged;
import io.landfall.table.Column;
import java.sql.SQLException;
import java.util.List;

/**
 * Counts what staged rows would change, in one state of the table, and refuses what must not be.
 */
public record Comparer(Session session, Description description) {

  /**
   * Returns the counts.
   *
   * @param inOnePass whether a MERGE may count the inserts and updates, as {@link #afterOnePass}
   *     takes them
   */
  public Comparison compare(Staged staged, Reduction resolved, boolean inOnePass)
      throws SQLException {
    Fragments sql = resolved.sql();
    Plan plan = sql.plan();
    long rows = resolved.rows();
    if (plan.appends() || staged instanceof Staged.Direct) {
      long inserted = plan.inserts() ? rows : 0;
      Counts counts = new Counts(inserted, 0, 0, 0, rows - inserted, 0, 0, false);
      return new Comparison(staged, sql, rows, counts, 0, 0, DeleteGuard.of(sql, false, false));
    }
    Staged.Differences differences = staged instanceof Staged.Differences only ? only : null;
    // Where the file names its deletes, no other count follows from the matches.
    String query =
        inOnePass && sql.staging().listsOnlyAbsent()
            ? Tally.assumingUpdates(sql, rows)
            : Tally.query(sql, rows, differences != null);
    Tally tally = session.query(query, Tally::read).get(0);
    if (tally.pairs() != tally.matched()) {
      refuseAmbiguous(sql);
    }

    long confirmed = differences == null ? 0 : differences.unchanged();
    long tableRows = differences == null ? tally.tableRows() : differences.tableRows();
    long absent = Math.max(0, tableRows - confirmed - tally.matched());
    long deleted = plan.deletes() ? counted(tally.doomed(), absent) : 0;
    long inScope = counted(tally.inScope(), tableRows);
    DeleteGuard guard = DeleteGuard.of(sql, differences != null, rows + confirmed == 0);
    guard.check(deleted, inScope);
    long unmatched = rows - tally.matched();
    long inserted = plan.inserts() ? counted(tally.insertable(), unmatched) : 0;
    long updated = plan.updates() ? tally.updatable() : 0;
    Counts counts =
        new Counts(
            inserted,
            updated,
            deleted,
            confirmed + tally.matched() - tally.changed(),
            unmatched - inserted + tally.changed() - updated,
            resolved.duplicates(),
            Math.max(0, absent - deleted),
            !plan.deletes() && tally.tableRows() == Tally.countUpTo(rows));
    // Rows that are all new need neither a join nor a lock.
    boolean merges = inOnePass && inserted < rows && inserted + updated > 0;
    return new Comparison(
        staged,
        merges ? sql.with(Claim.ONE_PASS) : sql,
        rows,
        counts,
        tally.renumbered(),
        inScope,
        guard);
  }

  /**
   * Returns the counts once a MERGE has written. A row that still differs was left out by a rule.
   */
  public Comparison afterOnePass(Comparison compared, Dialect.Merged merged) throws SQLException {
    RowRules rules = compared.sql().staging().rules();
    long unwritten = compared.rows() - merged.inserted() - merged.updated();
    long skipped =
        unwritten == 0 || (rules.insertIf().isEmpty() && rules.updateIf().isEmpty())
            ? 0
            : Math.min(
                unwritten, session.number("SELECT " + new RowCounts(compared.sql()).differing()));
    Counts counts = compared.counts();
    return compared.with(
        compared.sql(),
        counts.written(merged.inserted(), merged.updated(), counts.deleted(), skipped));
  }

  private static long counted(long count, long otherwise) {
    return count == Tally.NOT_COUNTED ? otherwise : count;
  }

  /** Refuses the first staged row that matches several of the table. */
  void refuseAmbiguous(Fragments sql) throws SQLException {
    String number = sql.rowNumber("Source");
    String first =
        sql.syntax()
            .searchFirst(
                1,
                number + ", " + sql.syntax().count("*"),
                new RowCounts(sql).ambiguousRows() + " ORDER BY " + number);
    List<Column> key = sql.plan().key();
    for (long[] found : session.query(first, row -> new long[] {row.getLong(1), row.getLong(2)})) {
      String values =
          "SELECT %s FROM %s WHERE %s = %s"
              .formatted(sql.asText(key, sql::source), sql.sourceRows(), number, found[0]);
      throw new Refusal(
          "%s: the key %s matches %s rows of %s. Choose a --key that is unique, or remove the table's duplicates."
              .formatted(
                  description.rows().locate(found[0]),
                  session.query(values, row -> ShownValues.of(key, row, 1)).get(0),
                  found[1],
                  description.name()));
    }
    throw StartOver.afterRace(description.name());
  }
}
