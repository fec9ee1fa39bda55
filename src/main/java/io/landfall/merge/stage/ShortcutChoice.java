package io.landfall.merge.stage;

import static java.util.stream.Collectors.joining;

import io.landfall.delivery.ApplyOptions;
import io.landfall.delivery.OutputOptions;
import io.landfall.delivery.ShapingOptions;
import io.landfall.delivery.sql.OperatorSql;
import io.landfall.merge.describe.Description;
import io.landfall.merge.describe.Plan;
import io.landfall.merge.dialect.Dialect;
import io.landfall.merge.dialect.Locking;
import io.landfall.merge.dialect.TableRows;
import io.landfall.merge.run.MergeContext;
import io.landfall.merge.run.Shortcuts;
import io.landfall.merge.run.StartOver;
import io.landfall.table.Column;
import io.landfall.table.Table;
import io.landfall.table.type.FloatType;
import java.sql.SQLException;
import java.util.List;

/** Decides whether a load's rows may take a shortcut, and whether that promises a gain. */
public final class ShortcutChoice {
  enum Shortcut {
    NONE,
    DIFFERENCES,
    DIRECT
  }

  private static final long SMALL_FILE_BYTES = 512 * 1024;
  private static final int TABLE_TO_FILE_RATIO = 8;

  private final MergeContext context;
  private final Dialect dialect;
  private final Description description;
  private final StageLayout layout;
  private final Plan plan;
  private final TableRows target;

  ShortcutChoice(MergeContext context, Description description, StageLayout layout) {
    this.context = context;
    this.dialect = context.dialect();
    this.description = description;
    this.layout = layout;
    this.plan = description.plan();
    this.target = new TableRows(context.session(), plan.table(), plan.descendants());
  }

  /** Looks at the table if it must, and leaves no lock on it. */
  Shortcut choose(Shortcuts shortcuts) throws SQLException {
    boolean regardless = shortcuts == Shortcuts.WHEN_POSSIBLE;
    if (!isWorthTrying(shortcuts, description) || !allowsAny()) {
      return Shortcut.NONE;
    }
    Shortcut shortcut = Shortcut.NONE;
    if (mayLoadDirectly()
        && (!description.schema().before().exists() || plan.appends() || target.isEmpty())) {
      shortcut = Shortcut.DIRECT;
    } else if ((regardless || hasComparableSize()) && mayCompareHere()) {
      shortcut = Shortcut.DIFFERENCES;
    }
    StartOver.unlessSteppedBack(context.session());
    return shortcut;
  }

  public static boolean isWorthTrying(Shortcuts shortcuts, Description description) {
    return shortcuts == Shortcuts.WHEN_POSSIBLE
        || (shortcuts != Shortcuts.NEVER && description.fileBytes() >= SMALL_FILE_BYTES);
  }

  private boolean allowsAny() {
    return context.locking().granularity(plan.table(), plan.key()) != Locking.Granularity.NONE
        && plan.options().get(OutputOptions.KEEP) != OutputOptions.Keep.ALL
        && !plan.options().has(ShapingOptions.BEFORE)
        && !plan.table().has(Table.Trait.FILTERED)
        && !plan.table().has(Table.Trait.OPTIMISTIC);
  }

  /** The key's index must catch duplicates, and a failed try must leave no trace in a generator. */
  private boolean mayLoadDirectly() {
    return dialect.has(Dialect.Capability.DIRECT_LOAD)
        && !context.settings().simulate()
        && !plan.options().has(OutputOptions.OUTPUT)
        && plan.inserts()
        && !plan.options().has(ApplyOptions.APPLY)
        && (plan.appends() || (hasFirmKey() && !plan.generatesIdentity()))
        && !plan.firesTriggers()
        && layout.computed().isEmpty()
        && plan.shaping().inStatements().isEmpty()
        && ShapingOptions.conditions(plan.options()).isEmpty()
        && plan.columns().stream()
            .allMatch(each -> dialect.syntax().mapping(each).isStagedAsStored());
  }

  private boolean hasComparableSize() {
    long tableBytes = plan.table().storedBytes();
    return tableBytes > 0 && tableBytes <= description.fileBytes() * TABLE_TO_FILE_RATIO;
  }

  /** Without row versions, a scan could miss a row that moves. */
  static boolean scansUnderLock(MergeContext context, Plan plan) {
    return context.dialect().locksToReadConsistently()
        && context.locking().granularity(plan.table(), plan.key()) != Locking.Granularity.ROWS;
  }

  private boolean mayCompareHere() throws SQLException {
    return dialect.has(Dialect.Capability.CHEAP_READ)
        && !(scansUnderLock(context, plan) && context.settings().simulate())
        && description.schema().pending().isEmpty()
        && layout.holdsComparedColumns()
        && keyNamesEachRow()
        && tableMeetsConditions();
  }

  /** Returns whether no two rows share a key, and keys survive being read out and staged again. */
  private boolean keyNamesEachRow() throws SQLException {
    if (plan.appends() || plan.key().stream().anyMatch(each -> each.type() instanceof FloatType)) {
      return false;
    }
    return hasFirmKey()
        || (plan.keyIsEnforced()
            ? target.areUniqueWhereNull(plan.key())
            : target.areUnique(plan.key()));
  }

  /** Returns whether the engine itself lets no two rows share a key. */
  private boolean hasFirmKey() {
    return !plan.appends()
        && plan.keyIsEnforced()
        && plan.key().stream().noneMatch(Column::nullable);
  }

  /** A row that is not sent is not tested, so the table's copy of it must have passed. */
  private boolean tableMeetsConditions() throws SQLException {
    List<OperatorSql> conditions = ShapingOptions.conditions(plan.options());
    if (conditions.isEmpty() || !conditions.stream().allMatch(layout::readsOnlyComparedColumns)) {
      return conditions.isEmpty();
    }
    String all =
        conditions.stream().map(sql -> layout.fill(sql, target::value)).collect(joining(" AND "));
    String failing = target.from() + " WHERE CASE WHEN " + all + " THEN 0 ELSE 1 END = 1";
    return context
        .session()
        .query(dialect.syntax().selectFirst(1, "1 AS found", failing), row -> true)
        .isEmpty();
  }
}
