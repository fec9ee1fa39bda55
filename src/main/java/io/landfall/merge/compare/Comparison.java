package io.landfall.merge.compare;

import io.landfall.merge.describe.Plan;
import io.landfall.merge.run.Counts;
import io.landfall.merge.sql.DeleteGuard;
import io.landfall.merge.sql.Fragments;
import io.landfall.merge.stage.Staged;

/**
 * What a table's staged rows would change.
 *
 * @param rows how many rows were compared
 * @param renumbered matched rows that keep another identity value than the file's
 * @param inScope the rows that the delete guard measures against
 */
public record Comparison(
    Staged staged,
    Fragments sql,
    long rows,
    Counts counts,
    long renumbered,
    long inScope,
    DeleteGuard guard) {

  Comparison with(Fragments other, Counts recounted) {
    return new Comparison(staged, other, rows, recounted, renumbered, inScope, guard);
  }

  public Plan plan() {
    return sql.plan();
  }

  public boolean writes() {
    return counts.inserted() > 0 || counts.updated() > 0 || counts.deleted() > 0;
  }

  /** Returns whether the inserts and updates are only estimates until a MERGE has counted them. */
  public boolean inOnePass() {
    return sql.claim().inOnePass();
  }

  /** Returns whether no staged row matches a table row, and all are inserted. */
  public boolean allAreNew() {
    return counts.inserted() == rows;
  }
}
