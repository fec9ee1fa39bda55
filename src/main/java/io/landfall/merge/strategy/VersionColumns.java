package io.landfall.merge.strategy;

import io.landfall.merge.describe.Description;
import io.landfall.merge.describe.Plan;
import io.landfall.merge.sql.Fragments;
import io.landfall.table.Column;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a history table, by where a version's values come from.
 *
 * @param delivered from the changes
 * @param carried from the version before, since the files lack them
 * @param observed those of both in which a difference opens a version
 * @param start the time of a remembered change
 */
record VersionColumns(
    Period period,
    List<Column> key,
    List<Column> delivered,
    List<Column> carried,
    List<Column> observed,
    Column start) {

  static VersionColumns of(
      Description description, Fragments sql, Period period, @Nullable DeleteMark mark) {
    Plan plan = sql.plan();
    Set<Column> own = new HashSet<>(period.columns());
    own.addAll(sql.staging().rules().stamps().keySet());
    if (mark != null) {
      own.add(mark.column());
    }
    // Each version draws an identity value of its own, unless that is the row's key.
    List<Column> delivered =
        plan.columns().stream()
            .filter(
                each ->
                    !own.contains(each)
                        && (each.role() == Column.Role.PLAIN || plan.key().contains(each)))
            .toList();
    List<Column> carried =
        plan.table().columns().stream()
            .filter(
                each ->
                    !own.contains(each) && !delivered.contains(each) && !period.isGenerated(each))
            .toList();
    return new VersionColumns(
        period,
        plan.key(),
        delivered,
        carried,
        ChangeCells.observed(
            description,
            Stream.concat(delivered.stream().filter(plan.compared()::contains), carried.stream())
                .toList()),
        OwnColumns.copy(period.from(), "landfall_start", true));
  }

  List<Column> values() {
    return Stream.concat(delivered.stream(), carried.stream()).toList();
  }

  /** Returns the unobserved columns that a change brings. */
  List<Column> remembered() {
    return unobserved().stream().filter(delivered::contains).toList();
  }

  /** Returns the unobserved columns that these changes or earlier ones have brought. */
  List<Column> keptBy(StagedChanges changes) {
    ChangeMemory memory = changes.memory();
    return memory == null || !changes.cells().isTimed()
        ? List.of()
        : unobserved().stream()
            .filter(each -> delivered.contains(each) || memory.has(each))
            .toList();
  }

  /** Returns the columns whose earlier values an update in place would lose. */
  List<Column> unobserved() {
    return values().stream()
        .filter(each -> !observed.contains(each) && !key.contains(each))
        .toList();
  }
}
