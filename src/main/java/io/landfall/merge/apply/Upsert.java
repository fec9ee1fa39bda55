package io.landfall.merge.apply;

import io.landfall.delivery.ApplyOptions;
import io.landfall.failure.Misconfiguration;
import io.landfall.merge.describe.Plan;
import io.landfall.merge.dialect.Dialect;
import io.landfall.merge.dialect.Locking;
import io.landfall.merge.sql.Relation;
import io.landfall.merge.sql.Statements;
import io.landfall.table.Column;
import io.landfall.table.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Chooses the form and order of one table's inserts and updates. A first pass inserts, and updates
 * the early columns; a second writes the late ones, which refer to rows that had to arrive first.
 */
final class Upsert {
  private final Dialect dialect;
  private final Work work;
  private final Plan plan;
  private final Statements statements;
  private final boolean deletes;
  private final List<Column> leftNull;
  private final List<Column> early;
  private final List<Column> late;

  /**
   * Prepares the steps.
   *
   * @param postponed columns that refer to rows which are not there yet
   * @param deletes whether the MERGE is to delete too
   */
  Upsert(Dialect dialect, Work work, List<Column> postponed, boolean deletes) {
    this.dialect = dialect;
    this.work = work;
    this.plan = work.plan();
    this.statements = new Statements(work.sql());
    this.deletes = deletes;
    this.leftNull = postponed.stream().filter(plan.assigned()::contains).toList();
    // A separate update runs before the insert, so it cannot yet point at the table's new rows.
    boolean awaitsInsert = !isOneMerge() && work.inserts() != 0 && work.updates() != 0;
    Set<String> selfReferences =
        plan.table().references().stream()
            .filter(key -> awaitsInsert && key.parent().equals(key.child()))
            .flatMap(key -> key.childColumns().stream())
            .collect(Collectors.toSet());
    this.late =
        plan.assigned().stream()
            .filter(column -> leftNull.contains(column) || selfReferences.contains(column.name()))
            .toList();
    this.early = plan.assigned().stream().filter(column -> !late.contains(column)).toList();
  }

  static boolean usesMerge(Dialect dialect, Work work) {
    Plan plan = work.plan();
    boolean possible =
        dialect.has(Dialect.Capability.MERGE) && !plan.table().has(Table.Trait.REFUSES_MERGE);
    if (!plan.options().has(ApplyOptions.APPLY)) {
      // A plain INSERT needs no join when all rows are new, and can number rows in file order.
      boolean prefersInsert =
          !insertsByMerge(dialect, plan)
              && (work.allAreNew() || plan.generatesIdentity())
              && !plan.table().has(Table.Trait.DROPS_DUPLICATES);
      return possible && !(work.inserts() != 0 && prefersInsert) && !plan.appends();
    }
    if (plan.options().find(ApplyOptions.APPLY).orElse(null) == ApplyOptions.Apply.MERGE
        && !possible) {
      throw new Misconfiguration(
          "MERGE cannot be used on " + work.name() + ". Leave out --apply merge.");
    }
    return plan.options().find(ApplyOptions.APPLY).orElse(null) == ApplyOptions.Apply.MERGE
        && !plan.appends();
  }

  /**
   * Without a table lock an INSERT conflicts with nothing, so two runs could both add one key. One
   * MERGE does conflict with another.
   */
  private static boolean insertsByMerge(Dialect dialect, Plan plan) {
    return dialect.has(Dialect.Capability.MERGE)
        && dialect.locking().granularity(plan.table(), plan.key()) == Locking.Granularity.NONE;
  }

  /** Returns whether one MERGE might meet a unique value before its old holder has let it go. */
  static boolean splits(Dialect dialect, Work work) {
    return dialect.has(Dialect.Capability.UNIQUE_PER_ROW) && work.plan().hasOtherUniqueness();
  }

  private boolean isOneMerge() {
    return usesMerge(dialect, work) && !splits(dialect, work);
  }

  List<Step> firstPass() {
    if (work.direct() != null) {
      return List.of(new Step.LoadDirectly(work.name(), work.direct(), work.inserts()));
    }
    if (work.inOnePass()) {
      return List.of(
          new Step.MergeCounting(work.name(), statements.merge(pairing(), clauses(early))));
    }
    List<Step> steps = new ArrayList<>();
    Relation claimed = work.sql().claim().rows();
    if (work.unsettled() && claimed != null) {
      steps.addAll(execute(statements.renewClaim(claimed)));
    }
    if (marksRows()) {
      steps.add(new Step.Execute(work.name(), statements.markUnwritten()));
    }
    steps.addAll(isOneMerge() ? oneMerge() : updateThenInsert());
    steps.addAll(Guards.againstMasks(work));
    return steps;
  }

  private List<Step> oneMerge() {
    long rows = sum(earlyUpdates(), work.inserts(), deletes ? work.deletes() : 0);
    return rows == 0
        ? List.of()
        : inserting(assigning(columns -> statements.merge(pairing(), clauses(columns)), rows));
  }

  private List<String> clauses(List<Column> assigned) {
    List<String> clauses = new ArrayList<>();
    if (earlyUpdates() != 0) {
      clauses.add(statements.whenMatched(assigned, changedEarly()));
    }
    if (work.inserts() != 0) {
      clauses.add(statements.whenNotMatched(leftNull));
    }
    if (deletes) {
      clauses.add(statements.whenNotMatchedBySource());
    }
    return clauses;
  }

  private List<Step> updateThenInsert() {
    List<Step> steps = new ArrayList<>();
    if (earlyUpdates() != 0) {
      steps.add(assigning(columns -> update(pairing(), columns, changedEarly()), earlyUpdates()));
    }
    if (work.inserts() != 0) {
      steps.addAll(insert());
    }
    return steps;
  }

  /**
   * A trigger can tell that a key was assigned, so it is only if some row's is spelled differently.
   */
  private Step assigning(Function<List<Column>, String> statement, long expected) {
    Step.Execute withKey = new Step.Execute(work.name(), statement.apply(early), expected);
    List<Column> others = early.stream().filter(column -> !plan.key().contains(column)).toList();
    if (earlyUpdates() == 0 || others.isEmpty() || others.size() == early.size()) {
      return withKey;
    }
    Step.Execute withoutKey = new Step.Execute(work.name(), statement.apply(others), expected);
    return new Step.Choose(work.name(), work.counts().respelled(), withKey, withoutKey);
  }

  private List<? extends Step> insert() {
    // A rule runs the insert's query again afterwards, when no staged row would be new any more.
    boolean readsApart = plan.firesRules() || plan.table().has(Table.Trait.REFUSES_SELF_JOIN);
    if (readsApart && !plan.appends() && work.sql().claim().rows() == null && !work.allAreNew()) {
      List<Step> steps = new ArrayList<>(execute(List.of(statements.setNewRowsAside())));
      steps.addAll(
          inserting(
              new Step.Execute(work.name(), statements.insertFromAside(leftNull), Work.UNKNOWN)));
      steps.addAll(execute(statements.dropAside()));
      return steps;
    }
    String sql =
        usesMerge(dialect, work) || (insertsByMerge(dialect, plan) && !plan.appends())
            ? statements.merge(pairing(), List.of(statements.whenNotMatched(leftNull)))
            : statements.insert(leftNull, work.allAreNew());
    return inserting(new Step.Execute(work.name(), sql, work.inserts()));
  }

  /** Returns how many rows the first pass updates. Some may differ only in a late column. */
  private long earlyUpdates() {
    if (work.updates() == 0 || early.isEmpty()) {
      return 0;
    }
    return late.isEmpty() ? work.updates() : Work.UNKNOWN;
  }

  private String changedEarly() {
    return writesEveryDifference() ? work.sql().differs(early) : work.sql().updatable();
  }

  /** Fills in the references that had to wait for their rows. */
  List<Step> secondPass() {
    if (!hasSecondPass()) {
      return List.of();
    }
    String written = marksRows() ? work.sql().rowNumber("Source") + " > 0 AND " : "";
    return List.of(
        new Step.Execute(
            work.name(), update(work.sql().match(), late, written + work.sql().differs(late))));
  }

  private boolean hasSecondPass() {
    return !late.isEmpty() && (work.inserts() != 0 || work.updates() != 0);
  }

  /** Returns whether some differing rows must stay as they are, in the second pass too. */
  private boolean marksRows() {
    return hasSecondPass() && work.sql().claim().rows() == null && !writesEveryDifference();
  }

  private boolean writesEveryDifference() {
    return plan.updates()
        && plan.observed().equals(plan.assigned())
        && work.sql().staging().rules().updateIf().isEmpty();
  }

  private String update(String pairing, List<Column> columns, String condition) {
    return usesMerge(dialect, work)
        ? statements.merge(pairing, List.of(statements.whenMatched(columns, condition)))
        : statements.update(pairing, columns, condition);
  }

  private List<Step> inserting(Step statement) {
    List<Step> steps = new ArrayList<>(List.of(statement));
    if (work.inserts() != 0 && !plan.identities().isEmpty()) {
      steps.addAll(0, execute(dialect.syntax().beforeIdentityInsert(plan.table())));
      steps.addAll(execute(dialect.syntax().afterIdentityInsert(plan.table())));
    }
    return steps;
  }

  private List<Step.Execute> execute(List<String> sql) {
    return sql.stream().map(each -> new Step.Execute(work.name(), each)).toList();
  }

  private static long sum(long... counts) {
    return Arrays.stream(counts).anyMatch(count -> count == Work.UNKNOWN)
        ? Work.UNKNOWN
        : Arrays.stream(counts).sum();
  }

  /**
   * On a live table, a row that was counted as new must meet the key's index. If it matched one
   * that another writer has just inserted, it would be passed over.
   */
  private String pairing() {
    boolean live =
        dialect.locking().granularity(plan.table(), plan.key()) == Locking.Granularity.ROWS;
    return live && work.allAreNew() ? "1 = 0" : work.sql().paired();
  }
}
