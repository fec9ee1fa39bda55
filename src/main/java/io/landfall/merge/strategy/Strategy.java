package io.landfall.merge.strategy;

import io.landfall.merge.describe.Description;
import io.landfall.merge.describe.PlanHints;
import io.landfall.merge.reject.BadRowQuery;
import io.landfall.merge.reject.BadRows;
import io.landfall.merge.run.Counts;
import io.landfall.merge.run.MergeContext;
import io.landfall.merge.sql.Fragments;
import io.landfall.merge.sql.Reduction;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * Says what a load's rows mean, by turning them into rows to insert or update and keys to delete.
 * The methods stand in the order in which they are called. Any may be called again.
 */
public interface Strategy extends PlanHints {

  /** Returns whether a row that equals a table row means nothing more, and so need not be sent. */
  default boolean allowsShortcuts() {
    return false;
  }

  /** Returns what to stage beside the plan's columns. With any, there must be no shortcut. */
  default StagedCells cells(MergeContext context, Description description) throws SQLException {
    return StagedCells.NONE;
  }

  /** Returns which of those staged rows need not be sent, if later ones can make any needless. */
  default Optional<Supersession> supersession() {
    return Optional.empty();
  }

  /**
   * Derives one row for each key from all rows of the files. It must not read the table.
   *
   * @param staged has the plan by which the rows were staged, which the result may replace
   * @param badRows takes the rows that contradict each other
   */
  Reduction reduce(MergeContext context, Description description, Reduction staged, BadRows badRows)
      throws SQLException;

  /** Returns whether the reduced rows say that the source was emptied. */
  default boolean truncates() {
    return false;
  }

  /** Returns whether {@link #resolve} needs other writers kept out of the whole table. */
  default boolean locksTable() {
    return truncates();
  }

  /**
   * Derives what depends on the table's rows, before each comparison. Where DDL commits, it may
   * create no temporary table.
   */
  default Reduction resolve(MergeContext context, Reduction reduced) throws SQLException {
    return reduced;
  }

  /**
   * Returns the search for staged rows that cannot be written for want of a value in the table, as
   * of the last {@link #resolve}.
   */
  default Optional<BadRowQuery> incompleteRows(Fragments resolved) {
    return Optional.empty();
  }

  /** Returns whether {@link #confirm} has anything to check. */
  default boolean needsClaim() {
    return false;
  }

  /** Starts over if what {@link #resolve} read has changed before the rows were locked. */
  default void confirm(MergeContext context, Fragments claimed) throws SQLException {}

  /** Returns the statements that follow the table's own, even if that needs none. */
  default List<String> afterApply(Fragments sql) {
    return List.of();
  }

  /** Returns the counts to report, given those of the rows that were compared. */
  default Counts counts(MergeContext context, Fragments sql, Counts compared) throws SQLException {
    return compared;
  }
}
