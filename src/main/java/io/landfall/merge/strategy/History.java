package io.landfall.merge.strategy;

import static java.util.Objects.requireNonNull;

import io.landfall.delivery.MatchOptions;
import io.landfall.delivery.Operation;
import io.landfall.failure.Misconfiguration;
import io.landfall.merge.describe.Description;
import io.landfall.merge.dialect.Syntax;
import io.landfall.merge.reject.BadRowQuery;
import io.landfall.merge.reject.BadRows;
import io.landfall.merge.run.MergeContext;
import io.landfall.merge.run.StartOver;
import io.landfall.merge.sql.Fragments;
import io.landfall.merge.sql.Reduction;
import io.landfall.option.Options;
import io.landfall.rows.Claims;
import io.landfall.table.Table;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Each row is a state from some time on, and the table keeps every state as a version. */
final class History implements Strategy {
  private final Options options;
  private final List<String> periodNames;
  private @Nullable Period period;
  private StagedChanges.@Nullable Planned planned;
  private @Nullable StagedChanges changes;
  private @Nullable Versions versions;
  private Versions.@Nullable Derived derived;
  private boolean locksRows;
  private @Nullable NewerChanges newer;
  private List<String> remembering = List.of();
  private @Nullable Supplier<WorkTables> tables;

  History(Options options, List<String> periodNames) {
    this.options = options;
    this.periodNames = periodNames;
    if (!options.get(MatchOptions.OPS).containsAll(Set.of(Operation.INSERT, Operation.UPDATE))) {
      throw new Misconfiguration(
          "--scd2 opens and closes versions, so --ops must hold insert and update.");
    }
  }

  /** Takes note that the load comes late. */
  void precede(NewerChanges applied) {
    newer = applied;
  }

  @Override
  public Claims claims(Table table) {
    return ChangeCells.claims(options, table);
  }

  @Override
  public Table design(Table inferred, Syntax syntax) {
    return DeleteMark.addTo(Period.addTo(inferred, syntax, periodNames), syntax, options);
  }

  @Override
  public Options options(Table table, Options given) {
    Options keyed =
        given.get(MatchOptions.KEY).isEmpty()
            ? given.with(MatchOptions.KEY, Period.rowKey(table, periodNames))
            : given;
    return ChangeCells.forPlanning(keyed);
  }

  @Override
  public StagedCells cells(MergeContext context, Description description) throws SQLException {
    period = Period.of(context, description);
    planned = StagedChanges.Planned.of(context, description, period.from());
    return planned.cells().staged();
  }

  @Override
  public Reduction reduce(
      MergeContext context, Description description, Reduction staged, BadRows badRows)
      throws SQLException {
    ChangeCells cells = requireNonNull(planned).cells();
    Reduction rows =
        cells.hasOperations() || !cells.sequence().isEmpty()
            ? staged
            : new PlainRows(options.get(MatchOptions.DUPLICATES))
                .reduce(context, description, staged, badRows);
    VersionColumns columns =
        VersionColumns.of(description, rows.sql(), requireNonNull(period), planned.mark());
    changes =
        planned.staged(
            context,
            description,
            rows,
            cells.isTimed() ? columns.start() : null,
            cells.isTimed() ? columns.remembered() : List.of());
    locksRows = new OpenVersions(description.plan(), period).areGuarded(context);
    versions = new Versions(context.syntax(), description.load(), columns);
    tables = TemporaryTables.prepare(context, empty -> derive(context, rows, empty));
    return changes.pending();
  }

  @Override
  public boolean truncates() {
    return changes != null && changes.truncates().staged();
  }

  /**
   * Without an index, another writer could open a version beside ours. A race is lost only once.
   */
  @Override
  public boolean locksTable() {
    return !locksRows || truncates();
  }

  @Override
  public Reduction resolve(MergeContext context, Reduction reduced) throws SQLException {
    return derive(context, reduced, requireNonNull(tables).get());
  }

  private Reduction derive(MergeContext context, Reduction rows, WorkTables work)
      throws SQLException {
    StagedChanges.Current now = requireNonNull(changes).now(context.session(), rows, work);
    remembering = now.remembering();
    derived = requireNonNull(versions).derive(now.changes(), newer, work);
    return derived.reduction();
  }

  @Override
  public Optional<BadRowQuery> incompleteRows(Fragments resolved) {
    return requireNonNull(derived).incomplete();
  }

  @Override
  public boolean needsClaim() {
    return true;
  }

  @Override
  public void confirm(MergeContext context, Fragments claimed) throws SQLException {
    if (!requireNonNull(derived).neighbours().areUnchanged(context.session(), claimed)) {
      locksRows = false;
      throw StartOver.afterRace(claimed.plan().name());
    }
  }

  @Override
  public List<String> afterApply(Fragments sql) {
    return remembering;
  }
}
