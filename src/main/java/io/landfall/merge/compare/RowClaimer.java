package io.landfall.merge.compare;

import io.landfall.merge.describe.Description;
import io.landfall.merge.dialect.Locking;
import io.landfall.merge.dialect.Session;
import io.landfall.merge.dialect.Stage;
import io.landfall.merge.run.Counts;
import io.landfall.merge.run.StartOver;
import io.landfall.merge.sql.Claim;
import io.landfall.merge.sql.Fragments;
import io.landfall.merge.sql.Relation;
import io.landfall.merge.sql.RowCounts;
import io.landfall.merge.sql.Statements;
import io.landfall.table.Column;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sets apart the rows that change on a live table and locks them, so that what is counted here is
 * what gets written. A new row cannot be locked: the key's index refuses it if someone is quicker.
 */
public record RowClaimer(Session session, Description description) {

  /** Each pass keeps its locks, so only rows that have changed since can call for another. */
  private static final int MOST_PASSES = 5;

  private record Claimed(@Nullable Relation relation, long inserts, long existing) {}

  /**
   * Returns the comparison as it holds under the locks.
   *
   * @param renewable whether the claim must be able to take any staged row later
   */
  public Comparison claim(Comparison compared, boolean renewable) throws SQLException {
    Counts counts = compared.counts();
    Fragments sql = compared.sql();
    boolean inOnePass = compared.inOnePass();
    boolean choosesRows =
        !sql.plan().appends()
            && !inOnePass
            && (renewable || (!compared.allAreNew() && counts.inserted() + counts.updated() > 0));
    Claimed rows =
        choosesRows ? upserts(sql) : new Claimed(null, counts.inserted(), counts.updated());
    Claimed doomed = counts.deleted() > 0 ? deletes(sql) : new Claimed(null, 0, 0);
    compared.guard().check(doomed.existing(), compared.inScope());
    return compared.with(
        sql.with(new Claim(rows.relation(), doomed.relation(), inOnePass)),
        counts.written(rows.inserts(), rows.existing(), doomed.existing(), counts.skipped()));
  }

  /** A row that has gone since the comparison is new now. */
  private Claimed upserts(Fragments sql) throws SQLException {
    for (int pass = 0; pass < MOST_PASSES; pass++) {
      Stage stage = derive(new Statements(sql).rowsToClaim(), sql);
      Relation relation = sql.staging().rows().copiedTo(stage.relation());
      Fragments claimed = sql.with(new Claim(relation, null));
      String newRows =
          "SELECT " + sql.count(claimed.writtenRows() + " WHERE " + claimed.inserted());
      long updates = stage.rows() - (sql.plan().inserts() ? session.number(newRows) : 0);
      if (updates < stage.rows() && sql.mayMatchSeveral()) {
        // No index guards this key, so the next try must see the insert coming and lock the table.
        break;
      }
      String pairing = claimed.paired() + " AND " + claimed.updatable();
      if (updates == 0 || lock(sql, claimed.writtenRows(), pairing, false) == updates) {
        Fragments narrowed = sql.with(sql.staging().withRows(relation));
        if (updates > 0
            && sql.mayMatchSeveral()
            && session.number("SELECT " + new RowCounts(narrowed).ambiguous()) > 0) {
          new Comparer(session, description).refuseAmbiguous(sql);
        }
        return new Claimed(relation, stage.rows() - updates, updates);
      }
    }
    throw StartOver.afterRace(description.name());
  }

  private Claimed deletes(Fragments sql) throws SQLException {
    List<Column> key = sql.plan().key();
    String query =
        "SELECT %s FROM %s AS Target WHERE %s"
            .formatted(sql.named(key, sql::target), sql.table(), sql.doomed());
    for (int pass = 0; pass < MOST_PASSES; pass++) {
      Stage stage = derive(query, sql);
      Relation keys = Relation.derived(stage.relation(), withNull(stage, key, sql));
      if (lock(sql, keys.sql() + " AS Doomed", sql.match(keys, "Doomed"), true) == stage.rows()) {
        return new Claimed(keys, 0, stage.rows());
      }
    }
    throw StartOver.afterRace(description.name());
  }

  /** A join that allows for NULL is slower, so it is worth a look whether any is there. */
  private List<Column> withNull(Stage stage, List<Column> key, Fragments sql) throws SQLException {
    List<Column> found = new ArrayList<>();
    for (Column column : key) {
      String rows =
          "%s WHERE %s IS NULL".formatted(stage.relation(), sql.syntax().quote(column.name()));
      if (column.nullable() && session.number("SELECT " + sql.count(rows)) > 0) {
        found.add(column);
      }
    }
    return found;
  }

  private Stage derive(String query, Fragments sql) throws SQLException {
    return session.dialect().derive(session, session.newStageName(), query, sql.plan().key());
  }

  private long lock(Fragments sql, String keys, String pairing, boolean doomed)
      throws SQLException {
    return session.number(
        session
            .dialect()
            .locking()
            .lockRows(
                new Locking.Rows(
                    sql.relation(),
                    keys,
                    pairing,
                    doomed ? sql.andInScope() : "",
                    sql.key(sql::target),
                    doomed && sql.removesRows(),
                    doomed)));
  }
}
