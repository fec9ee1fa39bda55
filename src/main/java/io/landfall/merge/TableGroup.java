package io.landfall.merge;

import static java.util.Objects.requireNonNull;

import io.landfall.delivery.Load;
import io.landfall.delivery.ShapingOptions;
import io.landfall.delivery.sql.OperatorSql;
import io.landfall.merge.apply.Interference;
import io.landfall.merge.apply.Step;
import io.landfall.merge.apply.StepRunner;
import io.landfall.merge.apply.Steps;
import io.landfall.merge.apply.TableOrder;
import io.landfall.merge.apply.ViolationSearch;
import io.landfall.merge.apply.Work;
import io.landfall.merge.apply.WriteLocks;
import io.landfall.merge.compare.Comparison;
import io.landfall.merge.describe.Describer;
import io.landfall.merge.describe.Description;
import io.landfall.merge.describe.Plan;
import io.landfall.merge.dialect.Diagnosis;
import io.landfall.merge.dialect.Locking;
import io.landfall.merge.run.MergeContext;
import io.landfall.merge.run.Shortcuts;
import io.landfall.merge.run.StartOver;
import io.landfall.merge.sql.Fragments;
import io.landfall.option.Option;
import io.landfall.table.TableName;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Merges related tables as one: all are staged and compared before the first is changed. */
final class TableGroup {
  private final MergeContext context;
  private final RetryMemory memory;
  private final List<Load> loads;
  private final boolean sharesTransaction;
  private final Map<TableName, TableMerge> tables = new LinkedHashMap<>();
  private final Map<TableName, Shortcuts> shortcuts = new HashMap<>();
  private final List<Report> skipped = new ArrayList<>();
  private List<Comparison> written = List.of();
  private Map<TableName, StepRunner> runners = Map.of();
  private boolean hasBegunToWrite;

  /**
   * Describes the loads.
   *
   * @param sharesTransaction whether another group may change the tables before this one does
   */
  TableGroup(
      MergeContext context,
      RetryMemory memory,
      Describer describer,
      List<Load> loads,
      boolean sharesTransaction)
      throws SQLException {
    this.context = context;
    this.memory = memory;
    this.loads = loads;
    this.sharesTransaction = sharesTransaction;
    for (Load load : describer.oneLoadPerTable(loads, this::skip)) {
      TableMerge.describe(context, describer, load)
          .ifPresentOrElse(
              merge -> tables.put(merge.name(), merge),
              () -> skip(describer.table(load).name(), load, "No rows to create the table from."));
    }
  }

  private void skip(TableName table, Load load, String reason) {
    skipped.add(Report.skipped(table, load, reason));
  }

  /** Stages the tables that have no stage yet, or one that the last try found wanting. */
  void stage() throws SQLException {
    for (TableMerge merge : tables.values()) {
      memory.takeRevisedRows(merge.load()).ifPresent(merge::describeAgain);
    }
    TableOrder order = TableOrder.of(plans());
    Interference interference = new Interference(plans());
    boolean anyNew = false;
    for (TableMerge merge : tables.values()) {
      boolean needsEveryRow =
          sharesTransaction
              || hasBefore()
              || interference.disturbs(merge.plan())
              || !order.postponed(merge.name()).isEmpty();
      Shortcuts allowed = needsEveryRow ? Shortcuts.NEVER : memory.shortcuts(merge.load());
      shortcuts.put(merge.name(), allowed);
      anyNew |= merge.stage(allowed, memory.screensValues());
    }
    if ((anyNew || memory.hasViolation(loads))
        && new ConstraintScreening(
                context,
                tables.values(),
                memory.failures(loads),
                !sharesTransaction && !hasBefore())
            .run()) {
      memory.takeViolation(loads);
    }
    tables.values().forEach(TableMerge::requireFewRejects);
  }

  private boolean hasBefore() {
    return loads.stream().anyMatch(load -> load.options().has(ShapingOptions.BEFORE));
  }

  private List<Plan> plans() {
    return tables.values().stream().map(TableMerge::plan).toList();
  }

  boolean mayHaveRefusedValue(Diagnosis failure) {
    return tables.values().stream().anyMatch(merge -> merge.mayHaveRefusedValue(failure));
  }

  /** Returns the loads that were staged by a shortcut. */
  List<Load> shortened() {
    return tables.values().stream().filter(TableMerge::tookShortcut).map(TableMerge::load).toList();
  }

  List<Report> merge(WriteLocks locks, Duration opening) throws SQLException {
    hasBegunToWrite = false;
    Map<TableName, Comparison> comparisons = new LinkedHashMap<>();
    Set<TableName> unsettled = new HashSet<>();
    Interference interference = new Interference(plans());
    runners = new HashMap<>();
    tables.forEach(
        (name, merge) ->
            runners.put(
                name,
                new StepRunner(
                    context,
                    merge.description(),
                    interference.leavesCountsExact(merge.plan()),
                    memory.allPasses())));
    if (context.settings().simulate()) {
      perform(operatorSteps(ShapingOptions.BEFORE));
      tables.forEach((name, merge) -> comparisons.put(name, merge.compare(Shortcuts.NEVER)));
    } else {
      compareAndLock(locks, comparisons, unsettled);
    }
    written = List.copyOf(comparisons.values());
    memory.takeViolation(loads).ifPresent(violation -> explain(violation, locks));
    tables.forEach((name, merge) -> merge.showChanges(requireNonNull(comparisons.get(name))));
    hasBegunToWrite = true;
    apply(unsettled);
    comparisons.replaceAll(
        (name, compared) -> merge(name).recount(compared, requireNonNull(runners.get(name))));
    finish();
    List<Report> reports = new ArrayList<>();
    for (TableName name : TableOrder.of(plans()).parentsFirst()) {
      reports.add(
          merge(name)
              .report(
                  requireNonNull(comparisons.get(name)),
                  requireNonNull(runners.get(name)),
                  reports.isEmpty() ? opening : Duration.ZERO));
    }
    reports.addAll(skipped);
    return reports;
  }

  /** Compares without a lock where it can, so that a table in which nothing changes takes none. */
  private void compareAndLock(
      WriteLocks locks, Map<TableName, Comparison> comparisons, Set<TableName> unsettled)
      throws SQLException {
    Map<TableName, Locking.Mode> modes = new HashMap<>();
    tables.forEach(
        (name, merge) -> merge.lockBeforeComparing(locks).ifPresent(mode -> modes.put(name, mode)));
    locks.acquire(modes, List.of());
    tables.values().forEach(TableMerge::changeSchema);
    perform(operatorSteps(ShapingOptions.BEFORE));
    tables.keySet().forEach(name -> comparisons.put(name, compare(name)));
    unsettled.addAll(
        new Interference(plans())
            .unsettled(name -> requireNonNull(comparisons.get(name)).writes()));
    modes.clear();
    for (Map.Entry<TableName, Comparison> each : comparisons.entrySet()) {
      TableName name = each.getKey();
      if (!locks.coversTable(name) && (each.getValue().writes() || unsettled.contains(name))) {
        modes.put(name, locks.toWrite(each.getValue(), unsettled.contains(name)));
      }
    }
    locks.acquire(modes, List.of());
    // A parent that is locked first can gain no child that the child's claim would miss.
    for (TableName name : TableOrder.of(plans()).parentsFirst()) {
      if (modes.containsKey(name)) {
        comparisons.put(
            name,
            locks.coversTable(name)
                ? compare(name)
                : merge(name)
                    .claim(requireNonNull(comparisons.get(name)), unsettled.contains(name)));
      }
    }
  }

  private Comparison compare(TableName name) {
    return merge(name)
        .compare(memory.hasMetNoObstacle() ? requireNonNull(shortcuts.get(name)) : Shortcuts.NEVER);
  }

  private void apply(Set<TableName> unsettled) throws SQLException {
    List<Work> works = new ArrayList<>();
    for (Comparison comparison : written) {
      TableName name = comparison.plan().name();
      Work work = Work.counted(comparison);
      works.add(
          unsettled.contains(name) || comparison.inOnePass() ? work.withUnforeseenUpserts() : work);
    }
    if (!shortened().isEmpty() && Steps.needsEveryRow(works)) {
      throw new StartOver(new StartOver.ShortcutFailed(shortened()));
    }
    perform(Steps.of(context.dialect(), works));
  }

  private void finish() {
    List<Step> steps = new ArrayList<>();
    written.forEach(each -> steps.addAll(merge(each.plan().name()).closingSteps(each)));
    steps.addAll(operatorSteps(ShapingOptions.AFTER));
    perform(steps);
  }

  private List<Step> operatorSteps(Option<OperatorSql> option) {
    return Step.Operator.of(
        option, tables.values().stream().map(TableMerge::description).toList(), context.syntax());
  }

  private void perform(List<Step> steps) {
    for (Step step : steps) {
      merge(step.table()).perform(requireNonNull(runners.get(step.table())), step);
    }
  }

  boolean hasBegunToWrite() {
    return hasBegunToWrite;
  }

  /** Remembers a failed constraint. A shortcut may be its cause, and hides rows from the search. */
  void noteViolation(StartOver.Violation violation) {
    memory.noteFailure(loads, violation.diagnosis());
    if (shortened().isEmpty()) {
      boolean cutShort = runners.values().stream().anyMatch(StepRunner::passesCutShort);
      memory.remember(new RetryMemory.Violation(loads, violation, inserts(), cutShort));
    } else {
      memory.learn(new StartOver.ShortcutFailed(shortened()));
    }
  }

  private long inserts() {
    return written.stream().mapToLong(comparison -> comparison.counts().inserted()).sum();
  }

  /** Refuses the row behind the last try's failure, or returns if this try may do better. */
  private void explain(RetryMemory.Violation violation, WriteLocks locks) {
    Map<Description, Fragments> staged = new LinkedHashMap<>();
    written.forEach(each -> staged.put(merge(each.plan().name()).description(), each.sql()));
    ViolationSearch search = new ViolationSearch(context.session(), staged);
    Diagnosis diagnosis = violation.error().diagnosis();
    boolean dependsOnOtherRows =
        diagnosis.cause() != Diagnosis.Cause.CHECK && diagnosis.cause() != Diagnosis.Cause.NOT_NULL;
    if (dependsOnOtherRows && violation.passesCutShort()) {
      memory.allowAllPasses();
      return;
    }
    boolean mayBeRace =
        dependsOnOtherRows && !tables.keySet().stream().allMatch(locks::coversTable);
    if (!(search.refuseOffender(diagnosis)
        && mayBeRace
        && (inserts() < violation.inserts() || memory.mayRetryUnexplained()))) {
      throw violation.error().failure();
    }
  }

  private TableMerge merge(TableName name) {
    return requireNonNull(tables.get(name));
  }

  List<Rehearsal> rehearsals() {
    return tables.values().stream().map(TableMerge::rehearsal).toList();
  }

  void discardOutputs() {
    tables.values().forEach(TableMerge::discardOutputs);
  }
}
