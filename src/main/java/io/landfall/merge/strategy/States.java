package io.landfall.merge.strategy;

import io.landfall.merge.sql.Fragments;
import io.landfall.table.Column;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Leaves one point for each time, which takes what it lacks from the last one that had it. */
final class States {
  private static final String HAS_VALUES = "landfall_says <> " + ChangeKinds.DELETE;
  private static final String WIPES =
      "(landfall_state = %s AND landfall_is_final = 1)".formatted(Timeline.GONE);

  private final StagedChanges changes;
  private final VersionColumns columns;

  /** For each condition, the alias of the last point that meets it. */
  private final Map<String, String> senders = new LinkedHashMap<>();

  States(StagedChanges changes, VersionColumns columns) {
    this.changes = changes;
    this.columns = columns;
  }

  /** Returns the query, given a table of numbered points. */
  String of(String points) {
    String state =
        changes.mark() == null
            ? "Points.landfall_state"
            : "CASE WHEN COALESCE(%1$s.landfall_state, %2$s) = %2$s THEN %2$s ELSE Points.landfall_state END"
                .formatted(last(HAS_VALUES), Timeline.GONE);
    String values = changes.sql().named(columns.values(), this::value);
    String lacks = lacks();
    StringBuilder lookups = new StringBuilder();
    StringBuilder joins = new StringBuilder();
    senders.forEach(
        (sends, alias) -> {
          lookups.append(
              ",\n    MAX(CASE WHEN %s THEN landfall_place END) OVER (PARTITION BY landfall_key ORDER BY landfall_place ROWS UNBOUNDED PRECEDING) AS %s"
                  .formatted(sends, alias));
          joins.append(
              "\nLEFT JOIN %1$s AS %2$s ON %2$s.landfall_place = Points.%2$s"
                  .formatted(points, alias));
        });
    return """
        SELECT ROW_NUMBER() OVER (ORDER BY Points.landfall_place) AS landfall_place, Points.landfall_key, Points.landfall_time,
          Points.landfall_origin, Points.landfall_number, %s AS landfall_state, %s AS landfall_lacks, %s
        FROM (
          SELECT Ordered.*%s
          FROM %s AS Ordered) AS Points%s
        WHERE Points.landfall_is_final = 1"""
        .formatted(state, lacks, values, lookups, points, joins);
  }

  private String value(Column column) {
    ChangeLayout layout = changes.layout();
    if (columns.carried().contains(column)) {
      String stored = last(HAS_VALUES + " AND landfall_number = 0");
      return "CASE WHEN %s.landfall_state <> %s THEN %s ELSE %s END"
          .formatted(
              stored,
              Timeline.GONE,
              columns.keptBy(changes).contains(column)
                  ? lastSent(column, layout.cell(stored, column))
                  : layout.cell(stored, column),
              columns.period().initial(changes.sql().syntax(), column));
    }
    return lastSent(
        column, layout.cell(changes.mark() == null ? "Points" : last(HAS_VALUES), column));
  }

  private String lastSent(Column column, String otherwise) {
    ChangeLayout layout = changes.layout();
    return changes.kinds().mayLack(column)
        ? "CASE WHEN %s.%s THEN %s ELSE %s END"
            .formatted(sender(column), HAS_VALUES, layout.cell(sender(column), column), otherwise)
        : otherwise;
  }

  /** Is 1 where an arrival leaves a value out that no point before it has. */
  private String lacks() {
    List<String> unfounded =
        columns.delivered().stream()
            .filter(changes.kinds().unsent()::contains)
            .map(
                column ->
                    "COALESCE(%s.landfall_says, %2$s) = %2$s"
                        .formatted(sender(column), ChangeKinds.DELETE))
            .toList();
    return "CASE WHEN Points.landfall_number > 0 AND Points.landfall_state <> %s AND %s THEN 1 ELSE 0 END"
        .formatted(Timeline.GONE, Fragments.anyOf(unfounded));
  }

  private String sender(Column column) {
    return last(changes.kinds().sends("landfall_says", column));
  }

  /** The search stops where the row was gone. */
  private String last(String condition) {
    return senders.computeIfAbsent(
        condition + " OR " + WIPES, each -> "landfall_sender_" + senders.size());
  }
}
