package io.landfall.merge.apply;

import io.landfall.merge.dialect.Dialect;
import io.landfall.merge.dialect.Syntax;
import io.landfall.merge.sql.Statements;
import io.landfall.table.Column;
import io.landfall.table.ForeignKey;
import io.landfall.table.Table;
import io.landfall.table.TableName;
import io.landfall.table.Trigger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Orders the statements for a group of related tables. Needs no connection.
 *
 * <p>Deletes come first, to free unique values, except of rows to which other delivered rows may
 * still refer: those wait until inserts and updates have pointed the children elsewhere.
 */
public final class Steps {
  private final Dialect dialect;
  private final Map<TableName, Work> group = new HashMap<>();
  private final TableOrder order;
  private final List<Step> steps = new ArrayList<>();

  private Steps(Dialect dialect, List<Work> works) {
    this.dialect = dialect;
    works.forEach(work -> group.put(work.name(), work));
    order = TableOrder.of(works.stream().map(Work::plan).toList());
  }

  public static List<Step> of(Dialect dialect, List<Work> works) {
    return new Steps(dialect, works).build();
  }

  /** Returns whether a guard has to look at rows that a shortcut has not staged. */
  public static boolean needsEveryRow(List<Work> works) {
    for (Work parent : works) {
      for (ForeignKey key : parent.plan().table().referrers()) {
        if (works.stream()
            .anyMatch(
                child ->
                    child.name().equals(key.child())
                        && !child.hasEveryRow()
                        && Guards.refersToRenumbered(key, parent, child))) {
          return true;
        }
      }
    }
    return false;
  }

  private List<Step> build() {
    List<Work> all = order.parentsFirst().stream().map(group::get).toList();
    all.forEach(work -> steps.addAll(Guards.beforeAnyChange(work, group)));
    List<Work> parentsFirst = all.stream().filter(work -> !work.isIdle()).toList();
    if (parentsFirst.isEmpty()) {
      return steps;
    }
    List<Work> childrenFirst = new ArrayList<>(parentsFirst);
    childrenFirst.removeIf(work -> work.deletes() == 0);
    Collections.reverse(childrenFirst);
    List<Upsert> upserts = parentsFirst.stream().map(this::upsert).toList();
    Syntax syntax = dialect.syntax();
    Work first = parentsFirst.get(0);

    parentsFirst.forEach(work -> switchTriggers(work, Trigger::disable));
    if (all.size() > 1 || first.plan().hasOtherUniqueness()) {
      execute(first, syntax.deferConstraints());
    }
    childrenFirst.forEach(this::deleteEarly);
    upserts.forEach(upsert -> steps.addAll(upsert.firstPass()));
    upserts.forEach(upsert -> steps.addAll(upsert.secondPass()));
    childrenFirst.forEach(this::unlink);
    childrenFirst.forEach(this::deleteLate);
    if (parentsFirst.stream().anyMatch(Steps::needsClosing)) {
      execute(first, syntax.checkConstraints());
    }
    parentsFirst.forEach(work -> switchTriggers(work, Trigger::restore));
    // Last, since a rollback does not undo it.
    for (Work work : parentsFirst) {
      if (work.inserts() != 0) {
        work.plan().identities().forEach(column -> advanceIdentity(work, column));
      }
    }
    return steps;
  }

  private void advanceIdentity(Work work, Column column) {
    for (String sql : dialect.syntax().advanceIdentity(work.plan().table(), column)) {
      Step.Execute advance = new Step.Execute(work.name(), sql);
      steps.add(work.inOnePass() ? new Step.AfterInserts(work.name(), advance) : advance);
    }
  }

  private static boolean needsClosing(Work work) {
    return !work.plan().silenced().isEmpty() || !work.plan().identities().isEmpty();
  }

  private void switchTriggers(Work work, Function<Trigger, String> statement) {
    execute(work, work.plan().silenced().stream().map(statement).toList());
  }

  private void execute(Work work, List<String> statements) {
    statements.forEach(sql -> steps.add(new Step.Execute(work.name(), sql)));
  }

  private Upsert upsert(Work work) {
    return new Upsert(dialect, work, order.postponed(work.name()), deletesInMerge(work));
  }

  private boolean deletesInMerge(Work work) {
    return work.removes()
        && !work.inOnePass()
        && Upsert.usesMerge(dialect, work)
        && dialect.has(Dialect.Capability.MERGE_BY_SOURCE)
        && work.sql().deletesEveryUnmatchedRow()
        && !Upsert.splits(dialect, work)
        && work.plan().table().foreignKeys().stream().noneMatch(this::isWithinGroup);
  }

  private boolean isWithinGroup(ForeignKey key) {
    return group.containsKey(key.child()) && group.containsKey(key.parent());
  }

  private List<ForeignKey> deliveredReferrers(Work work) {
    return work.plan().table().referrers().stream()
        .filter(key -> work.removes() && isWithinGroup(key))
        .toList();
  }

  private void deleteEarly(Work work) {
    List<ForeignKey> referrers = deliveredReferrers(work);
    if (referrers.isEmpty()) {
      if (!deletesInMerge(work)) {
        steps.add(new Step.Execute(work.name(), statements(work).delete(), work.deletes()));
      }
    } else if (mayFreeUniqueValues(work)) {
      String sql = statements(work).deleteUnreferenced(referrers);
      boolean chained = referrers.stream().anyMatch(key -> key.child().equals(work.name()));
      steps.add(chained ? repeat(work, sql) : new Step.Execute(work.name(), sql));
    }
  }

  /** A row's early delete can free its own unique values, or let its parent go early. */
  private boolean mayFreeUniqueValues(Work work) {
    return order.parentsFirst().subList(0, order.parentsFirst().indexOf(work.name()) + 1).stream()
        .map(group::get)
        .anyMatch(
            other ->
                other.deletes() != 0
                    && (other.inserts() != 0 || other.updates() != 0)
                    && other.plan().hasOtherUniqueness());
  }

  private void unlink(Work work) {
    List<Column> columns = order.postponed(work.name());
    if (work.removes() && !columns.isEmpty()) {
      execute(work, List.of(statements(work).unlinkDoomed(columns)));
    }
  }

  private void deleteLate(Work work) {
    List<ForeignKey> referrers = deliveredReferrers(work);
    if (!referrers.isEmpty()) {
      steps.addAll(Guards.beforeLateDelete(work, group));
      if (work.plan().table().has(Table.Trait.DELETES_LEAVES_ONLY)) {
        steps.add(repeat(work, statements(work).deleteUnreferenced(referrers)));
      }
      execute(work, List.of(statements(work).delete()));
    }
  }

  private static Statements statements(Work work) {
    return new Statements(work.sql());
  }

  private static Step repeat(Work work, String delete) {
    return new Step.Repeat(work.name(), delete, work.counts().doomed());
  }
}
