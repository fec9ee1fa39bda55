package io.landfall.merge;

import io.landfall.delivery.Load;
import io.landfall.merge.dialect.Diagnosis;
import io.landfall.merge.run.RunSettings;
import io.landfall.merge.run.Shortcuts;
import io.landfall.merge.run.StartOver;
import io.landfall.rows.RowSet;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a transaction's earlier tries have taught it. It outlasts their stages and connections. */
final class RetryMemory {

  /**
   * A constraint that failed, with what was known of the try.
   *
   * @param loads the group that was being written
   * @param inserts how many rows it was to insert
   */
  record Violation(
      List<Load> loads, StartOver.Violation error, long inserts, boolean passesCutShort) {}

  private static final Duration FIRST_PATIENCE = Duration.ofMillis(100);
  private static final int MOST_DOUBLINGS = 3;

  /** A race with another writer rarely repeats; a row that breaks a constraint always does. */
  private static final int UNEXPLAINED_RETRIES = 2;

  private final Shortcuts shortcuts;
  private final Set<Load> withoutShortcut = new HashSet<>();
  private final Map<Load, RowSet> revisedRows = new HashMap<>();
  private final Map<List<Load>, List<Diagnosis>> failures = new HashMap<>();
  private @Nullable Violation violation;
  private int contentions;
  private int unexplained;
  private boolean allPasses;
  private boolean screensValues;
  private boolean describedAgain;

  RetryMemory(Shortcuts shortcuts) {
    this.shortcuts = shortcuts;
  }

  void learn(StartOver.Reason reason) {
    if (reason instanceof StartOver.LateColumn late) {
      revisedRows.put(late.load(), late.rows());
    } else if (reason instanceof StartOver.ShortcutFailed failed) {
      withoutShortcut.addAll(failed.loads());
    } else if (reason instanceof StartOver.Contention) {
      contentions++;
    } else if (reason instanceof StartOver.ValueRefused) {
      screensValues = true;
      // The value is likely what made a shortcut fail.
      withoutShortcut.clear();
    }
  }

  void noteFailure(List<Load> loads, Diagnosis diagnosis) {
    failures.computeIfAbsent(loads, key -> new ArrayList<>()).add(diagnosis);
  }

  /** Returns every constraint that has failed for a group of loads. */
  List<Diagnosis> failures(List<Load> loads) {
    return failures.getOrDefault(loads, List.of());
  }

  boolean hasViolation(List<Load> loads) {
    return violation != null && violation.loads().equals(loads);
  }

  void remember(Violation found) {
    violation = found;
  }

  /** Returns the violation that a group of loads met in the last try, once. */
  Optional<Violation> takeViolation(List<Load> loads) {
    Optional<Violation> taken = Optional.ofNullable(hasViolation(loads) ? violation : null);
    violation = taken.isPresent() ? null : violation;
    return taken;
  }

  /** Returns the rows of a load whose columns have turned out to be more, once. */
  Optional<RowSet> takeRevisedRows(Load load) {
    return Optional.ofNullable(revisedRows.remove(load));
  }

  Shortcuts shortcuts(Load load) {
    return withoutShortcut.contains(load) ? Shortcuts.NEVER : shortcuts;
  }

  /**
   * Returns whether no try has met a lock or a constraint, after which writing is likely in vain.
   */
  boolean hasMetNoObstacle() {
    return contentions == 0 && failures.isEmpty();
  }

  /**
   * Returns how long to wait for a lock while holding others. It starts short, because a server may
   * pick the other side of a deadlock that lasts, and it stays under a second.
   */
  Duration patience(RunSettings settings) {
    Duration patience = FIRST_PATIENCE.multipliedBy(1L << Math.min(contentions, MOST_DOUBLINGS));
    return patience.compareTo(settings.lockTimeout()) < 0 ? patience : settings.lockTimeout();
  }

  /**
   * Returns true once: a statement that fails before the lock may have met a table that has
   * changed.
   */
  boolean mayBeOutdated() {
    boolean first = !describedAgain;
    describedAgain = true;
    return first;
  }

  boolean screensValues() {
    return screensValues;
  }

  boolean allPasses() {
    return allPasses;
  }

  void allowAllPasses() {
    allPasses = true;
  }

  boolean mayRetryUnexplained() {
    return unexplained++ < UNEXPLAINED_RETRIES;
  }
}
