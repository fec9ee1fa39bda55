package io.landfall.merge.sql;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is to be merged into one table, as it waits in the database.
 *
 * @param rows one for each key, with its number and the plan's columns
 * @param listed null if every table row that is not among the rows is absent from the files.
 *     Otherwise only one whose key is listed here can be.
 * @param listsOnlyAbsent whether a listed key is absent for sure, with no look at the rows
 * @param spared keys that are not absent, though no row has them
 */
public record Staging(
    Relation rows,
    @Nullable Relation listed,
    boolean listsOnlyAbsent,
    List<Relation> spared,
    RowRules rules) {

  public static Staging of(Relation rows) {
    return new Staging(rows, null, false, List.of(), RowRules.NONE);
  }

  public Staging withRows(Relation other) {
    return new Staging(other, listed, listsOnlyAbsent, spared, rules);
  }

  public Staging listing(Relation keys) {
    return new Staging(rows, keys, false, spared, rules);
  }

  public Staging deleting(Relation keys) {
    return new Staging(rows, keys, true, spared, rules);
  }

  public Staging sparing(Relation keys) {
    return new Staging(
        rows,
        listed,
        listsOnlyAbsent,
        Stream.concat(spared.stream(), Stream.of(keys)).toList(),
        rules);
  }

  public Staging withRules(UnaryOperator<RowRules> change) {
    return new Staging(rows, listed, listsOnlyAbsent, spared, change.apply(rules));
  }
}
