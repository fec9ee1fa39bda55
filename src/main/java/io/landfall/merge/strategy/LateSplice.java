package io.landfall.merge.strategy;

import static java.util.stream.Collectors.joining;

import io.landfall.merge.describe.Plan;
import io.landfall.merge.sql.Fragments;
import io.landfall.table.Column;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Ends the effect of a late file where a newer one next speaks of each key. The table has no
 * version there if that file changed nothing, so a point is added. It takes its values from the
 * table, and so no newer row is written again.
 *
 * @param arrivals the late file's points
 * @param around the table's versions from then on
 */
record LateSplice(
    NewerChanges newer,
    StagedChanges changes,
    VersionColumns columns,
    Timeline timeline,
    String arrivals,
    String around) {

  /** The origin of such a point, which has the last word at its time. */
  private static final int NEWER = Timeline.ABSENCE + 1;

  private static final String IS_DELETE = "Resumed.landfall_event % 2 = " + NewerChanges.DELETES;

  /** Returns a query for the given points and those that are added. */
  String addTo(String points, List<Column> byKey, WorkTables tables) throws SQLException {
    refuseDoubts(tables);
    String next = tables.derive(next(), byKey).relation() + " AS Resumed";
    refuseLostValues(next, tables);
    String covered = "%s LEFT JOIN %s AS Existing ON %s".formatted(next, around, covers("Resumed"));
    String resumes =
        "(Existing.landfall_key IS NOT NULL AND (Existing.landfall_state = %s OR NOT (%s)))"
            .formatted(Timeline.LIVE, IS_DELETE);
    Timeline.Point stored =
        new Timeline.Point(
            "Resumed.landfall_key",
            "Resumed.landfall_time",
            NEWER,
            "Existing.landfall_state",
            ChangeKinds.WHOLE,
            "0",
            column ->
                columns.values().contains(column)
                    ? changes.layout().cell("Existing", column)
                    : null);
    Timeline.Point gone =
        new Timeline.Point(
            "Resumed.landfall_key",
            "Resumed.landfall_time",
            NEWER,
            "CASE WHEN %s THEN %s ELSE %s END"
                .formatted(
                    IS_DELETE,
                    changes.mark() == null ? Timeline.GONE : Timeline.MARKED,
                    Timeline.GONE),
            ChangeKinds.DELETE,
            "0",
            column -> null);
    // A marked version is derived anew, since it keeps the values of the one before it.
    return """
        SELECT Given.* FROM (%s
        UNION ALL
        %s
        UNION ALL
        %s) AS Given
        LEFT JOIN %s ON Resumed.landfall_key = Given.landfall_key
        WHERE Resumed.landfall_key IS NULL OR (Resumed.landfall_is_erased = 0 AND NOT (%s
          AND Given.landfall_origin = %s AND Given.landfall_state = %s AND Given.landfall_time = Resumed.landfall_time))"""
        .formatted(
            points,
            timeline.select(stored, covered + " WHERE " + resumes + andNotRemembered()),
            timeline.select(gone, covered + " WHERE NOT " + resumes + andNotRemembered()),
            next,
            IS_DELETE,
            Timeline.TABLE,
            Timeline.MARKED);
  }

  /** A remembered change is a point already, and knows which values it only carried over. */
  private String andNotRemembered() {
    ChangeMemory memory = changes.memory();
    return memory == null || !changes.cells().isTimed()
        ? ""
        : """

          AND NOT EXISTS (
            SELECT 1 FROM %s AS Arrival JOIN %s AS Kept ON %s
            WHERE Arrival.landfall_key = Resumed.landfall_key AND %s = Resumed.landfall_time)"""
            .formatted(
                arrivals,
                memory.relation(),
                changes.layout().equal(columns.key(), "Kept", "Arrival"),
                changes.layout().cell("Kept", columns.start()));
  }

  /**
   * Returns each key's first event among the newer files: twice the file's position, and what it
   * says. A key that such a file wrote and that has no version has been erased by the application.
   */
  private String next() {
    List<String> times =
        newer.files().stream()
            .map(file -> OwnColumns.fileTime(sql().syntax(), columns.period().from(), file.load()))
            .toList();
    List<String> events = new ArrayList<>();
    events.add(
        "SELECT Arrival.landfall_key, 2 * Newer.%s + Newer.%s AS landfall_event FROM %s WHERE Newer.%2$s <> %s"
            .formatted(NewerChanges.FILE, NewerChanges.SAYS, shared(), NewerChanges.SETS_ASIDE));
    if (newer.files().stream().anyMatch(file -> file.sweep() != null)) {
      events.add(sweeps());
    }
    return """
        SELECT Firsts.*, CASE %s END AS landfall_time,
          CASE WHEN %s AND Known.landfall_key IS NULL THEN 1 ELSE 0 END AS landfall_is_erased
        FROM (
          SELECT landfall_key, MIN(landfall_event) AS landfall_event FROM (%s) AS Events
          WHERE landfall_event IS NOT NULL GROUP BY landfall_key) AS Firsts
        LEFT JOIN (SELECT DISTINCT landfall_key FROM %s) AS Known ON Known.landfall_key = Firsts.landfall_key"""
        .formatted(
            IntStream.range(0, times.size())
                .mapToObj(
                    file ->
                        "WHEN Firsts.landfall_event < %s THEN %s"
                            .formatted(2 * file + 2, times.get(file)))
                .collect(joining(" ")),
            // Only the last state at one time leaves a version.
            "Firsts.landfall_event % 2 = 0 AND "
                + newer.isAmong(
                    "Firsts.landfall_event / 2",
                    file -> times.lastIndexOf(times.get(file)) == file),
            String.join("\nUNION ALL\n", events),
            around);
  }

  /** Returns the first file whose sweep covers each row, as the late file leaves it. */
  private String sweeps() {
    StringBuilder cases = new StringBuilder();
    for (int file = 0; file < newer.files().size(); file++) {
      String sweep = newer.files().get(file).sweep();
      if (sweep != null) {
        String own =
            "%s AS Newer WHERE %s AND Newer.%s = %s"
                .formatted(
                    newer.keys(),
                    changes.layout().equal(columns.key(), "Newer", "Target"),
                    NewerChanges.FILE,
                    file);
        cases.append(
            "\nWHEN %s AND NOT (%s) THEN %s"
                .formatted(sweep, sql().syntax().anyRow(own), 2 * file + NewerChanges.DELETES));
      }
    }
    List<Column> read =
        Stream.concat(columns.key().stream(), filtering().stream()).distinct().toList();
    return """
        SELECT landfall_key, CASE%s END FROM (
          SELECT Arrival.landfall_key, %s
          FROM %s AS Arrival LEFT JOIN %s AS Existing ON %s) AS Target"""
        .formatted(cases, sql().named(read, this::asWritten), arrivals, around, covers("Arrival"));
  }

  private String asWritten(Column column) {
    if (columns.delivered().contains(column)) {
      return changes.layout().cell("Arrival", column);
    }
    if (!columns.values().contains(column)) {
      return sql().syntax().mapping(column).cast("NULL");
    }
    String stored = changes.layout().cell("Existing", column);
    return columns.period().defaults().containsKey(column.name())
        ? "CASE WHEN Existing.landfall_key IS NOT NULL THEN %s ELSE %s END"
            .formatted(stored, columns.period().initial(sql().syntax(), column))
        : stored;
  }

  /** The newer versions would have carried other values over, or met other filters. */
  private void refuseDoubts(WorkTables tables) throws SQLException {
    String isLive = "Arrival.landfall_state = " + Timeline.LIVE;
    // A row whose delete is undone at its very time keeps every column, so all of them change.
    String lacks =
        """
        %s
        LEFT JOIN %s AS Existing ON %s
        LEFT JOIN %2$s AS Ended ON Ended.landfall_key = Arrival.landfall_key AND Ended.landfall_to = Arrival.landfall_time
        WHERE Newer.%s = %s AND ((%s AND %s)
          OR ((NOT (%6$s) OR (Ended.landfall_key IS NOT NULL AND Existing.landfall_key IS NULL)) AND %s))"""
            .formatted(
                shared(),
                around,
                covers("Arrival"),
                NewerChanges.SAYS,
                NewerChanges.WRITES,
                isLive,
                lacksAny(columns.delivered()::contains),
                lacksAny(column -> newer.everWritten().contains(column.name())));
    if (tables.count(sql().count(lacks)) > 0) {
      throw newer
          .refusal()
          .apply(
              "and a newer version of one of its keys lacks a column that the late file changes");
    }
    List<String> moves = differences(filtering());
    String moved =
        "%s AS Arrival JOIN %s AS Existing ON %s WHERE %s AND %s"
            .formatted(arrivals, around, covers("Arrival"), isLive, Fragments.anyOf(moves));
    if (!moves.isEmpty() && tables.count(sql().count(moved)) > 0) {
      throw newer
          .refusal()
          .apply("and the late file changes a column that a newer delete filter reads");
    }
  }

  /** The first part of a version that is split needs the values that it had before a newer file. */
  private void refuseLostValues(String next, WorkTables tables) throws SQLException {
    boolean updatedInPlace =
        Plan.names(columns.unobserved()).stream().anyMatch(newer.everWritten()::contains);
    if (!updatedInPlace || changes.cells().isTimed()) {
      return;
    }
    String split =
        """
        %s AS Arrival JOIN %s AS Existing ON %s
        JOIN %s ON %s
        WHERE Existing.landfall_from < Arrival.landfall_time AND Existing.landfall_state = %s AND NOT (%s)
          AND (Arrival.landfall_state <> %6$s OR %s)"""
            .formatted(
                arrivals,
                around,
                covers("Arrival"),
                next,
                covers("Resumed"),
                Timeline.LIVE,
                IS_DELETE,
                Fragments.anyOf(differences(columns.observed())));
    if (tables.count(sql().count(split)) > 0) {
      throw newer
          .refusal()
          .apply("and the late file splits a version that a newer one may have updated in place");
    }
  }

  /** Returns the conditions under which an arrival changes each of some columns. */
  private List<String> differences(List<Column> some) {
    return some.stream()
        .filter(columns.delivered()::contains)
        .map(
            each ->
                sql()
                    .syntax()
                    .mapping(each)
                    .differs(
                        changes.layout().cell("Existing", each),
                        changes.layout().cell("Arrival", each)))
        .toList();
  }

  private String lacksAny(Predicate<Column> needed) {
    List<Column> all = columns.values().stream().filter(needed).toList();
    return newer.isAmong(
        "Newer." + NewerChanges.FILE, file -> !newer.files().get(file).columns().containsAll(all));
  }

  private List<Column> filtering() {
    return sql()
        .plan()
        .table()
        .columnsNamedIn(
            newer.files().stream()
                .flatMap(file -> Stream.ofNullable(file.sweep()))
                .collect(joining(" ")));
  }

  private String shared() {
    return "%s AS Arrival JOIN %s AS Newer ON %s"
        .formatted(
            arrivals, newer.keys(), changes.layout().equal(columns.key(), "Newer", "Arrival"));
  }

  private static String covers(String point) {
    return """
        Existing.landfall_key = %1$s.landfall_key AND Existing.landfall_from <= %1$s.landfall_time
          AND (Existing.landfall_to IS NULL OR Existing.landfall_to > %1$s.landfall_time)"""
        .formatted(point);
  }

  private Fragments sql() {
    return changes.sql();
  }
}
