package io.landfall.merge.apply;

import io.landfall.delivery.sql.OperatorSql;
import io.landfall.merge.describe.Description;
import io.landfall.merge.dialect.Syntax;
import io.landfall.merge.run.RowSpool;
import io.landfall.option.Option;
import io.landfall.table.TableName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One thing to do while applying related tables. */
public sealed interface Step {

  TableName table();

  /**
   * Runs a statement.
   *
   * @param expected how many rows it must change, or {@link Work#UNKNOWN}
   */
  record Execute(TableName table, String sql, long expected) implements Step {
    Execute(TableName table, String sql) {
      this(table, sql, Work.UNKNOWN);
    }
  }

  /** Runs the statements of an option. */
  record Operator(TableName table, String option, String sql) implements Step {

    /** Returns the steps for an option of some loads. The same statements run once. */
    public static List<Step> of(
        Option<OperatorSql> option, List<Description> tables, Syntax syntax) {
      Map<String, Step> steps = new LinkedHashMap<>();
      for (Description table : tables) {
        table.load().options().find(option).stream()
            .flatMap(sql -> table.load().filesBy(sql, syntax).keySet().stream())
            .forEach(sql -> steps.putIfAbsent(sql, new Operator(table.name(), option.key(), sql)));
      }
      return List.copyOf(steps.values());
    }
  }

  /** Runs one of two statements: the first if an expression counts any rows. */
  record Choose(TableName table, String count, Execute ifAny, Execute otherwise) implements Step {}

  /**
   * Runs a delete until it finds no more rows. A later step takes whatever it leaves.
   *
   * @param left counts the rows that are still to go
   */
  record Repeat(TableName table, String sql, String left) implements Step {}

  /**
   * Refuses the merge if an expression counts any rows.
   *
   * @param problem what is wrong with those rows; follows their number in the message
   * @param beforehand whether the answer is the same before any change, as a simulation needs
   */
  record Guard(TableName table, String count, String problem, boolean beforehand) implements Step {}

  /** Runs the MERGE of a {@link OnePass}, and notes what it has written. */
  record MergeCounting(TableName table, String sql) implements Step {}

  /** Runs a statement if that MERGE has inserted any row. */
  record AfterInserts(TableName table, Execute statement) implements Step {}

  /** Streams rows straight into the table. */
  record LoadDirectly(TableName table, RowSpool rows, long expected) implements Step {}
}
