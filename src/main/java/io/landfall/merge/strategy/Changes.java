package io.landfall.merge.strategy;

import static java.util.Objects.requireNonNull;

import io.landfall.delivery.MatchOptions;
import io.landfall.delivery.RejectOptions;
import io.landfall.delivery.ShapingOptions;
import io.landfall.merge.describe.Description;
import io.landfall.merge.describe.Plan;
import io.landfall.merge.dialect.Syntax;
import io.landfall.merge.reject.BadRowQuery;
import io.landfall.merge.reject.BadRows;
import io.landfall.merge.run.Counts;
import io.landfall.merge.run.MergeContext;
import io.landfall.merge.sql.Fragments;
import io.landfall.merge.sql.Reduction;
import io.landfall.merge.sql.RowCounts;
import io.landfall.option.Options;
import io.landfall.rows.Claims;
import io.landfall.table.Column;
import io.landfall.table.Table;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Each row is a change, and the table is to hold each key's latest state. */
final class Changes implements Strategy {
  private final Options options;
  private StagedChanges.@Nullable Planned planned;
  private @Nullable StagedChanges changes;
  private @Nullable Supersession supersession;
  private @Nullable Supplier<WorkTables> tables;
  private List<String> remembering = List.of();
  private long outdated;
  private @Nullable LatestChanges latest;

  Changes(Options options) {
    this.options = options;
  }

  @Override
  public Claims claims(Table table) {
    return ChangeCells.claims(options, table);
  }

  @Override
  public Table design(Table inferred, Syntax syntax) {
    return DeleteMark.addTo(inferred, syntax, options);
  }

  @Override
  public Options options(Table table, Options given) {
    return ChangeCells.forPlanning(given);
  }

  @Override
  public StagedCells cells(MergeContext context, Description description) throws SQLException {
    planned = StagedChanges.Planned.of(context, description, null);
    supersession = supersession(planned, description.plan());
    return planned.cells().staged();
  }

  /** An earlier change counts again if a later one is set aside, or left out by a condition. */
  private @Nullable Supersession supersession(StagedChanges.Planned planned, Plan plan) {
    ChangeCells cells = planned.cells();
    if (RejectOptions.allowRejects(options)
        || !ShapingOptions.aboutRows(options).isEmpty()
        || !cells.rank().stream().map(Column::type).allMatch(Ordinals::existFor)) {
      return null;
    }
    boolean onlyLastCounts =
        planned.memory() == null
            && planned.mark() == null
            && plan.deletes()
            && cells.kind().size() < 2;
    List<Column> kind = onlyLastCounts ? List.of() : cells.kind();
    return new Supersession(
        Stream.concat(plan.key().stream(), kind.stream()).toList(), cells.rank());
  }

  @Override
  public Optional<Supersession> supersession() {
    return Optional.ofNullable(supersession);
  }

  @Override
  public Reduction reduce(
      MergeContext context, Description description, Reduction all, BadRows badRows)
      throws SQLException {
    Reduction staged =
        new Reduction(observing(description, all.sql()), all.rows(), all.duplicates());
    changes = requireNonNull(planned).staged(context, description, staged, null, List.of());
    if (!waitsForLocks()) {
      return latest(context, staged, new TemporaryTables(context));
    }

    tables = TemporaryTables.prepare(context, empty -> latest(context, staged, empty));
    return changes.pending();
  }

  /**
   * Only under the locks are the memory and the table sure to hold what other runs have applied.
   */
  private boolean waitsForLocks() {
    return requireNonNull(changes).memory() != null || truncates();
  }

  @Override
  public boolean truncates() {
    return changes != null && changes.truncates().staged();
  }

  /** If the files lack all that is observed, the key stands in, since none would mean all. */
  private Fragments observing(Description description, Fragments sql) {
    Plan plan = sql.plan();
    if (options.get(MatchOptions.OBSERVE).isEmpty()) {
      return sql;
    }
    List<Column> observed = ChangeCells.observed(description, plan.columns());
    Options observing =
        plan.options()
            .with(MatchOptions.OBSERVE, Plan.names(observed.isEmpty() ? plan.key() : observed));
    return sql.planned(new Plan(plan.table(), observing, plan.columns(), plan.key()));
  }

  @Override
  public Reduction resolve(MergeContext context, Reduction reduced) throws SQLException {
    Reduction resolved =
        waitsForLocks() ? latest(context, reduced, requireNonNull(tables).get()) : reduced;
    if (requireNonNull(changes).truncates().isGuarded(resolved.sql().plan())) {
      Truncates.guard(context.session().number("SELECT " + new RowCounts(resolved.sql()).doomed()));
    }
    return resolved;
  }

  private Reduction latest(MergeContext context, Reduction staged, WorkTables work)
      throws SQLException {
    StagedChanges.Current current = requireNonNull(changes).now(context.session(), staged, work);
    StagedChanges now = current.changes();
    remembering = current.remembering();
    // Under the locks, the same stage may be reduced many times.
    boolean oneForEachKey =
        supersession != null
            && !waitsForLocks()
            && now.mark() == null
            && supersession.leavesOneRowFor(now.layout().key());
    latest = new LatestChanges(now);
    LatestChanges.Result result =
        oneForEachKey ? latest.part(context.session(), work) : latest.derive(work);
    outdated = result.outdated();

    return result.reduction();
  }

  @Override
  public Optional<BadRowQuery> incompleteRows(Fragments resolved) {
    return requireNonNull(latest).incomplete(resolved);
  }

  @Override
  public List<String> afterApply(Fragments sql) {
    return remembering;
  }

  @Override
  public Counts counts(MergeContext context, Fragments sql, Counts compared) {
    return compared.skipping(outdated);
  }
}
