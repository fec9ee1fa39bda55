package io.landfall.merge.apply;

import io.landfall.delivery.ApplyOptions;
import io.landfall.delivery.OutputOptions;
import io.landfall.merge.describe.Plan;
import io.landfall.merge.dialect.Dialect;
import io.landfall.merge.sql.Fragments;
import io.landfall.table.Table;

/**
 * The shortcut in which one MERGE finds, locks, writes and counts the rows to insert and update.
 * Deletes are still claimed beforehand, since their guards need the count.
 */
public final class OnePass {
  private OnePass() {}

  /** Returns whether nothing has to know those rows before they are written. */
  public static boolean suits(Dialect dialect, Fragments sql) {
    Plan plan = sql.plan();
    Work work = Work.unforeseen(sql);
    return dialect.has(Dialect.Capability.COUNTING_MERGE)
        && !plan.options().has(OutputOptions.OUTPUT)
        && !plan.options().has(ApplyOptions.APPLY)
        // A row that another writer adds or removes meanwhile needs the other action.
        && plan.inserts()
        && plan.updates()
        && !sql.mayMatchSeveral()
        // A statement trigger fires even for an action that no row takes.
        && plan.table().triggers().isEmpty()
        && !plan.table().has(Table.Trait.FILTERED)
        && !work.renumbered()
        && Upsert.usesMerge(dialect, work)
        && !Upsert.splits(dialect, work);
  }
}
