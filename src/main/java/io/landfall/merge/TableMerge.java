package io.landfall.merge;

import static java.util.Objects.requireNonNull;

import io.landfall.delivery.Load;
import io.landfall.delivery.OutputOptions;
import io.landfall.delivery.RejectOptions;
import io.landfall.failure.Refusal;
import io.landfall.failure.TransientFault;
import io.landfall.merge.apply.OnePass;
import io.landfall.merge.apply.Step;
import io.landfall.merge.apply.StepRunner;
import io.landfall.merge.apply.Work;
import io.landfall.merge.apply.WriteLocks;
import io.landfall.merge.compare.Change;
import io.landfall.merge.compare.ChangedRows;
import io.landfall.merge.compare.Comparer;
import io.landfall.merge.compare.Comparison;
import io.landfall.merge.compare.RowClaimer;
import io.landfall.merge.compare.StagedOutput;
import io.landfall.merge.describe.Describer;
import io.landfall.merge.describe.Description;
import io.landfall.merge.describe.FailureSubject;
import io.landfall.merge.describe.Plan;
import io.landfall.merge.dialect.Diagnosis;
import io.landfall.merge.dialect.Locking;
import io.landfall.merge.dialect.Session;
import io.landfall.merge.dialect.SqlTask;
import io.landfall.merge.reject.BadRowQuery;
import io.landfall.merge.reject.Rejects;
import io.landfall.merge.reject.ValueScreening;
import io.landfall.merge.run.Counts;
import io.landfall.merge.run.MergeContext;
import io.landfall.merge.run.Phase;
import io.landfall.merge.run.Shortcuts;
import io.landfall.merge.sql.Fragments;
import io.landfall.merge.sql.Reduction;
import io.landfall.merge.stage.Intake;
import io.landfall.merge.stage.ShortcutChoice;
import io.landfall.merge.stage.Staged;
import io.landfall.merge.stage.Stager;
import io.landfall.merge.strategy.Strategies;
import io.landfall.merge.strategy.Strategy;
import io.landfall.rows.Binding;
import io.landfall.rows.RowSet;
import io.landfall.table.TableName;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes one load through its phases, times them, and makes each failure name its file. */
final class TableMerge {

  private final MergeContext context;
  private final Strategy strategy;
  private final Map<Phase, Duration> timings = new EnumMap<>(Phase.class);
  private final List<StagedOutput> outputs = new ArrayList<>();
  private Description description;
  private @Nullable Staged staged;
  private List<Change> sample = List.of();

  private TableMerge(MergeContext context, Strategy strategy, Description description) {
    this.context = context;
    this.strategy = strategy;
    this.description = description;
  }

  /** Plans a load's merge; empty if there is neither a table nor a row. */
  static Optional<TableMerge> describe(MergeContext context, Describer describer, Load load) {
    long started = System.nanoTime();
    Strategy strategy = Strategies.of(load);
    Optional<TableMerge> merge =
        describer
            .describe(load, strategy)
            .map(description -> new TableMerge(context, strategy, description));
    merge.ifPresent(
        each -> each.timings.put(Phase.STAGE, Duration.ofNanos(System.nanoTime() - started)));
    return merge;
  }

  /** Plans again for files that have turned out to hold more columns. */
  void describeAgain(RowSet rows) {
    staged = null;
    description = timed(Phase.STAGE, () -> description.with(rows, context.dialect()));
  }

  Description description() {
    return description;
  }

  Load load() {
    return description.load();
  }

  Plan plan() {
    return description.plan();
  }

  TableName name() {
    return description.name();
  }

  boolean tookShortcut() {
    return staged != null && !(staged instanceof Staged.EveryRow);
  }

  /**
   * Stages the rows, unless that has been done in a way that is still allowed. Returns whether it
   * did.
   */
  boolean stage(Shortcuts shortcuts, boolean screensValues) throws SQLException {
    if (staged != null && !(shortcuts == Shortcuts.NEVER && tookShortcut())) {
      return false;
    }
    staged = null;
    if (screensValues) {
      describeAgain(timed(Phase.STAGE, () -> ValueScreening.screen(context, description)));
    }
    keep(() -> new Stager(context, description, strategy).stage(shortcuts));
    return true;
  }

  /** A domain's check fails in staging. Later, only a conversion can refuse a value. */
  boolean mayHaveRefusedValue(Diagnosis failure) {
    boolean ofData = failure.cause() == Diagnosis.Cause.DATA;
    return ValueScreening.judged(context.syntax(), plan()).stream()
        .anyMatch(
            column ->
                staged == null
                    ? ofData || failure.cause() == Diagnosis.Cause.CHECK
                    : ofData && !context.syntax().mapping(column).isStagedAsStored());
  }

  private void keep(SqlTask<Staged> staging) throws SQLException {
    staged = timed(Phase.STAGE, staging);
    description = staged.intake().description();
    context.locking().checkpoint(context.session());
  }

  boolean loadsDirectly() {
    return staged instanceof Staged.Direct;
  }

  /**
   * Returns the rows that would be compared now, beside a table that reads as if the DDL had run.
   */
  Fragments preview() throws SQLException {
    return strategy.resolve(context, imagined(requireNonNull(staged))).sql();
  }

  boolean findBadRows(BadRowQuery query) throws SQLException {
    return intake().badRows().find(query);
  }

  /** Notes the rows that lack a value which the table cannot supply either. */
  boolean findIncompleteRows(Fragments resolved) throws SQLException {
    BadRowQuery query =
        load().layers().isEmpty() ? strategy.incompleteRows(resolved).orElse(null) : null;
    return query != null && findBadRows(query);
  }

  /** In a delivery the file with the value may only be late, so this one stays due. */
  private void requireCompleteRows(Fragments resolved) throws SQLException {
    if (findIncompleteRows(resolved)) {
      List<String> lines = new ArrayList<>(intake().rejects().list(Rejects.MOST_LISTED));
      lines.add(
          "Deliver the earlier changes first, or have the source send whole rows (REPLICA IDENTITY FULL).");
      lines.add("To set such rows aside and merge the rest, use --max-rejects.");
      Refusal refusal = new Refusal(lines);
      throw context.ledger() == null
          ? refusal
          : TransientFault.forLater(String.join(" ", refusal.lines()), refusal);
    }
  }

  void setAsideBadRows() throws SQLException {
    Staged before = requireNonNull(staged);
    if (intake().badRows().awaitsRemoval()) {
      keep(() -> new Stager(context, description, strategy).withoutBadRows(before));
    }
  }

  boolean hasTooManyRejects() {
    return intake().rejects().exceedLimit(intake().rows());
  }

  void requireFewRejects() {
    requireNonNull(staged).requireFewRejects();
  }

  private Intake intake() {
    return requireNonNull(staged).intake();
  }

  Optional<Locking.Mode> lockBeforeComparing(WriteLocks locks) {
    return locks.beforeComparing(description, strategy);
  }

  void changeSchema() {
    timed(Phase.APPLY, () -> description.schema().execute(context.session()));
  }

  Comparison compare(Shortcuts shortcuts) {
    Staged rows = requireNonNull(staged);
    return timed(
        Phase.CHECK,
        () -> {
          Reduction resolved =
              strategy.resolve(
                  context, context.settings().simulate() ? imagined(rows) : rows.reduction());
          requireCompleteRows(resolved.sql());
          boolean inOnePass =
              ShortcutChoice.isWorthTrying(shortcuts, description)
                  && !strategy.needsClaim()
                  && OnePass.suits(context.dialect(), resolved.sql());
          return new Comparer(context.session(), description).compare(rows, resolved, inOnePass);
        });
  }

  /** Returns the rows beside a table that reads as if the DDL had run. */
  private Reduction imagined(Staged rows) {
    Reduction reduction = rows.reduction();
    Fragments sql = reduction.sql();
    String table =
        description.schema().asIfExecuted(sql.syntax(), sql.relation(), sql.sourceRows());
    return new Reduction(sql.reading(table), reduction.rows(), reduction.duplicates());
  }

  Comparison claim(Comparison compared, boolean renewable) {
    return timed(
        Phase.CHECK,
        () -> {
          Comparison claimed =
              new RowClaimer(context.session(), description).claim(compared, renewable);
          strategy.confirm(context, claimed.sql());
          return claimed;
        });
  }

  /** Reads out what is about to change: a simulation's sample, or else any output and rejects. */
  void showChanges(Comparison comparison) {
    ChangedRows changed = new ChangedRows(comparison.sql());
    Session session = context.session();
    if (context.settings().simulate()) {
      sample = timed(Phase.CHECK, () -> changed.sample(session, comparison.counts()));
      return;
    }
    plan()
        .options()
        .find(OutputOptions.OUTPUT)
        .ifPresent(
            name -> write(name, local -> changed.write(session, comparison.counts(), local, name)));
    Rejects rejects = intake().rejects();
    plan()
        .options()
        .find(RejectOptions.REJECTS)
        .filter(name -> rejects.count() > 0)
        .ifPresent(name -> write(name, local -> rejects.write(local, name)));
  }

  private void write(String destination, StagedOutput.Content content) {
    outputs.add(
        timed(
            Phase.CHECK,
            () -> StagedOutput.write(load(), destination, context.storage(), content)));
  }

  /** Returns the comparison with the counts of what has been written. */
  Comparison recount(Comparison compared, StepRunner runner) {
    return compared.inOnePass()
        ? timed(
            Phase.CHECK,
            () ->
                new Comparer(context.session(), description)
                    .afterOnePass(compared, runner.merged()))
        : compared;
  }

  List<Step> closingSteps(Comparison comparison) {
    return strategy.afterApply(comparison.sql()).stream()
        .<Step>map(sql -> new Step.Execute(name(), sql, Work.UNKNOWN))
        .toList();
  }

  void perform(StepRunner runner, Step step) {
    timed(
        Phase.APPLY,
        () -> {
          runner.perform(step);
          return step;
        });
  }

  private <T> T timed(Phase phase, SqlTask<T> task) {
    context.progress().at(name(), phase, 0);
    long started = System.nanoTime();
    try {
      context.locking().renewLimits(context.session());
      return task.run();
    } catch (Refusal refusal) {
      throw description.attribute(refusal);
    } catch (SQLException error) {
      throw FailureSubject.of(load(), name()).failure(context.dialect().diagnose(error), error);
    } finally {
      timings.merge(phase, Duration.ofNanos(System.nanoTime() - started), Duration::plus);
    }
  }

  Report report(Comparison comparison, StepRunner runner, Duration opening) {
    Counts counts =
        timed(Phase.CHECK, () -> strategy.counts(context, comparison.sql(), comparison.counts()));
    List<String> notes = new ArrayList<>(description.notes(context.ledger() != null));
    notes.addAll(intake().notes(context.settings().simulate()));
    if (comparison.renumbered() > 0) {
      notes.add(
          comparison.renumbered()
              + " matched row(s) keep an identity value that differs from the file's.");
    }
    timings.put(Phase.RESOLVE, opening);
    Binding binding = description.rows().binding();
    return new Report(
        name(),
        load(),
        counts,
        intake().rejects().count(),
        Plan.names(plan().key()),
        binding.unknown(),
        binding.unwritten(),
        notes,
        Stream.of(intake().statements(), description.schema().statements(), runner.statements())
            .flatMap(List::stream)
            .toList(),
        sample,
        Map.copyOf(timings),
        List.copyOf(outputs),
        requireNonNull(staged).bindings());
  }

  Rehearsal rehearsal() {
    Reduction rows = requireNonNull(staged).reduction();
    return new Rehearsal(description, rows.sql(), rows.rows(), intake().statements());
  }

  void discardOutputs() {
    outputs.forEach(output -> output.discard(context.storage()));
    outputs.clear();
  }
}
