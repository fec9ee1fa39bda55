package io.landfall.merge.apply;

import io.landfall.merge.compare.Comparison;
import io.landfall.merge.describe.Plan;
import io.landfall.merge.run.Counts;
import io.landfall.merge.run.RowSpool;
import io.landfall.merge.sql.Fragments;
import io.landfall.merge.sql.RowCounts;
import io.landfall.merge.stage.Staged;
import io.landfall.table.TableName;
import org.jspecify.annotations.Nullable;

/**
 * What one table needs, as input to {@link Steps}. A count of zero saves its statement.
 *
 * @param allAreNew whether no staged row matches a table row
 * @param renumbered whether some matched rows have another identity value than the file says
 * @param direct the rows that go straight into the table, if they were not staged
 * @param unsettled whether another table's statements may change this one before its own run
 */
public record Work(
    Fragments sql,
    long inserts,
    long updates,
    long deletes,
    boolean allAreNew,
    boolean renumbered,
    @Nullable RowSpool direct,
    boolean hasEveryRow,
    boolean unsettled) {

  public static final long UNKNOWN = -1;

  /** Returns the work that a comparison has counted. */
  public static Work counted(Comparison comparison) {
    Counts counts = comparison.counts();

    return new Work(
        comparison.sql(),
        counts.inserted(),
        counts.updated(),
        counts.deleted(),
        comparison.allAreNew(),
        comparison.renumbered() > 0,
        comparison.staged() instanceof Staged.Direct direct ? direct.rows() : null,
        comparison.staged() instanceof Staged.EveryRow,
        false);
  }

  /** Returns the work for a table whose rows will only be known when the statements run. */
  public static Work unforeseen(Fragments sql) {
    Plan plan = sql.plan();
    return new Work(
        sql,
        plan.inserts() ? UNKNOWN : 0,
        plan.updates() ? UNKNOWN : 0,
        plan.deletes() ? UNKNOWN : 0,
        plan.appends(),
        !plan.appends() && !plan.key().containsAll(plan.identities()),
        null,
        true,
        false);
  }

  /** Returns this work with every allowed insert and update, whatever was counted. */
  public Work withUnforeseenUpserts() {
    Work all = unforeseen(sql);
    return new Work(
        sql,
        all.inserts,
        all.updates,
        deletes,
        all.allAreNew,
        renumbered,
        direct,
        hasEveryRow,
        true);
  }

  Plan plan() {
    return sql.plan();
  }

  TableName name() {
    return plan().name();
  }

  RowCounts counts() {
    return new RowCounts(sql);
  }

  /** Returns whether rows are taken away, which other tables' rows may refer to. */
  boolean removes() {
    return deletes != 0 && sql.removesRows();
  }

  boolean inOnePass() {
    return sql.claim().inOnePass();
  }

  boolean isIdle() {
    return inserts == 0 && updates == 0 && deletes == 0;
  }
}
