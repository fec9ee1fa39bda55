package io.landfall.merge.apply;

import io.landfall.failure.Misconfiguration;
import io.landfall.failure.Refusal;
import io.landfall.failure.TransientFault;
import io.landfall.merge.describe.Description;
import io.landfall.merge.describe.Plan;
import io.landfall.merge.dialect.Diagnosis;
import io.landfall.merge.dialect.Dialect;
import io.landfall.merge.dialect.Session;
import io.landfall.merge.run.MergeContext;
import io.landfall.merge.run.StartOver;
import io.landfall.table.RowCursor;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Carries out one table's steps, or in a simulation only notes them. */
public final class StepRunner {

  /** A long chain of rows would take a pass for each, and rarely needs them. */
  private static final int USUAL_PASSES = 8;

  private final MergeContext context;
  private final Session session;
  private final Description description;
  private final boolean simulate;
  private final boolean exact;
  private final boolean allPasses;
  private final List<String> statements = new ArrayList<>();

  private boolean passesCutShort;
  private Dialect.Merged merged = new Dialect.Merged(0, 0);

  /**
   * Prepares to run steps.
   *
   * @param exact whether a statement must change just the rows that were counted for it
   * @param allPasses whether a repeated delete goes on to the end
   */
  public StepRunner(
      MergeContext context, Description description, boolean exact, boolean allPasses) {
    this.context = context;
    this.session = context.session();
    this.description = description;
    this.simulate = context.settings().simulate();
    this.exact = exact;
    this.allPasses = allPasses;
  }

  public void perform(Step step) throws SQLException {
    if (step instanceof Step.Guard guard) {
      guard(guard);
    } else if (step instanceof Step.Execute execute) {
      execute(execute);
    } else if (step instanceof Step.Operator operator) {
      execute(operator);
    } else if (step instanceof Step.Choose choose) {
      execute(session.number("SELECT " + choose.count()) > 0 ? choose.ifAny() : choose.otherwise());
    } else if (step instanceof Step.Repeat repeat) {
      repeat(repeat);
    } else if (step instanceof Step.LoadDirectly load) {
      loadDirectly(load);
    } else if (step instanceof Step.MergeCounting merge) {
      mergeCounting(merge);
    } else if (step instanceof Step.AfterInserts after && merged.inserted() > 0) {
      execute(after.statement());
    }
  }

  /** Returns what the MERGE of a {@link OnePass} has written. */
  public Dialect.Merged merged() {
    return merged;
  }

  /** Returns the SQL that changed the table, or in a simulation would. */
  public List<String> statements() {
    return List.copyOf(statements);
  }

  /**
   * Returns whether a repeated delete stopped with rows left, which may still hold unique values.
   */
  public boolean passesCutShort() {
    return passesCutShort;
  }

  private void guard(Step.Guard guard) throws SQLException {
    long found = guard.beforehand() || !simulate ? session.number("SELECT " + guard.count()) : 0;
    if (found > 0) {
      Refusal refusal = new Refusal(found + " " + guard.problem());
      if (guard.beforehand()) {
        throw refusal;
      }
      // The rows may be newer than the comparison, and a new one would have dealt with them.
      Diagnosis unexplained = new Diagnosis(Diagnosis.Cause.CONFLICT, guard.problem());
      throw new StartOver(new StartOver.Violation(unexplained, description.attribute(refusal)));
    }
  }

  private void execute(Step.Execute step) throws SQLException {
    statements.add(step.sql());
    if (!simulate) {
      verify(session.execute(step.sql()), exact ? step.expected() : Work.UNKNOWN);
    }
  }

  private void execute(Step.Operator step) {
    try {
      execute(new Step.Execute(step.table(), step.sql()));
    } catch (SQLException error) {
      throw context.dialect().diagnose(error).inOption(step.option(), error);
    }
  }

  private void mergeCounting(Step.MergeCounting step) throws SQLException {
    statements.add(step.sql());
    try {
      merged = context.dialect().mergeCounting(session, step.sql());
    } catch (SQLException error) {
      // The login may lack the right to an action that no row needs.
      if (context.dialect().diagnose(error).toFailure(error) instanceof Misconfiguration) {
        throw StartOver.withoutShortcut(description.load());
      }
      throw error;
    }
  }

  private void repeat(Step.Repeat step) throws SQLException {
    statements.add(step.sql());
    long before = -1;
    for (long pass = 0; !simulate; pass++) {
      // A trigger may swallow the deletes yet count them, so progress is measured apart.
      long left = session.number("SELECT " + step.left());
      if (left == 0 || left == before) {
        return;
      }
      if (pass == USUAL_PASSES && !allPasses) {
        passesCutShort = true;
        return;
      }
      session.execute(step.sql());
      before = left;
    }
  }

  private void verify(long changed, long expected) {
    if (expected != Work.UNKNOWN && changed != expected) {
      throw new TransientFault(
          "A statement changed %s rows of %s where %s were counted, so nothing was merged."
                  .formatted(changed, description.name(), expected)
              + " Another writer, a security policy or an index that ignores duplicates is in the way.");
    }
  }

  private void loadDirectly(Step.LoadDirectly step) throws SQLException {
    Plan plan = description.plan();
    try (RowCursor rows = step.rows().read()) {
      verify(
          context.dialect().loadDirectly(session, plan.table(), plan.columns(), rows),
          step.expected());
    }
  }
}
