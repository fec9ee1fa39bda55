package io.landfall.merge.strategy;

import static java.util.Objects.requireNonNull;

import io.landfall.delivery.DeleteOptions;
import io.landfall.delivery.Load;
import io.landfall.delivery.MatchOptions;
import io.landfall.delivery.Operation;
import io.landfall.failure.Excerpt;
import io.landfall.failure.Refusal;
import io.landfall.merge.describe.Plan;
import io.landfall.merge.dialect.Stage;
import io.landfall.merge.dialect.Syntax;
import io.landfall.merge.reject.BadRowQuery;
import io.landfall.merge.sql.DeleteGuard;
import io.landfall.merge.sql.Fragments;
import io.landfall.merge.sql.Reduction;
import io.landfall.merge.sql.Relation;
import io.landfall.merge.sql.RowCounts;
import io.landfall.merge.sql.RowRules;
import io.landfall.merge.sql.Staging;
import io.landfall.option.Options;
import io.landfall.table.Column;
import io.landfall.table.type.IntegerType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Cuts each key's {@link Timeline} into versions, which are then merged like any other rows. */
record Versions(Syntax syntax, Load load, VersionColumns columns) {

  /**
   * The versions to merge.
   *
   * @param incomplete finds the changes that lack a value which no earlier version has
   */
  record Derived(Reduction reduction, Optional<BadRowQuery> incomplete, Neighbours neighbours) {}

  /** Takes the changes that follow these, if they come late. */
  Derived derive(StagedChanges changes, @Nullable NewerChanges newer, WorkTables tables)
      throws SQLException {
    Fragments sql = changes.sql();
    Timeline timeline =
        new Timeline(
            changes, columns, OwnColumns.fileTime(sql.syntax(), columns.period().from(), load));
    List<Column> byKey = index(Timeline.KEY);
    String arrivals = tables.derive(timeline.arrivals(), byKey).relation();
    String touched = tables.derive(timeline.touchedKeys(arrivals), columns.key()).relation();
    String around = tables.derive(timeline.versionsAround(touched), byKey).relation();
    refuseVersionsWithoutStart(around, tables);
    String all = timeline.points(arrivals, touched, around);
    if (newer != null) {
      all =
          new LateSplice(newer, changes, columns, timeline, arrivals, around)
              .addTo(all, byKey, tables);
    }
    String points =
        tables.derive(ordered(changes.layout(), all), index("landfall_place")).relation();
    refuseRepeatedTimes(changes, points, tables);
    String states =
        tables.derive(new States(changes, columns).of(points), index("landfall_place")).relation();
    String bounds = tables.derive(bounds(states), byKey).relation();
    guardDeletes(changes, timeline, ending(timeline, around, bounds), tables);
    Stage versions = tables.derive(versions(changes, states, bounds), versionKey());
    Stage replaced = tables.derive(replaced(around, bounds), versionKey());
    String lacking =
        "SELECT DISTINCT %s FROM %s WHERE landfall_lacks = 1"
            .formatted(syntax.names(columns.key()), states);
    return new Derived(
        new Reduction(
            merge(changes, versions, replaced), versions.rows(), changes.staged().duplicates()),
        changes.kinds().unsent().isEmpty()
            ? Optional.empty()
            : Optional.of(changes.incomplete(lacking)),
        new Neighbours(timeline, changes.layout(), columns, touched, around));
  }

  private List<Column> index(String name) {
    return List.of(OwnColumns.declare(syntax, name, IntegerType.SIGNED_64));
  }

  private List<Column> versionKey() {
    return Stream.concat(columns.key().stream(), Stream.of(columns.period().from())).toList();
  }

  private void refuseVersionsWithoutStart(String around, WorkTables tables) throws SQLException {
    Column from = columns.period().from();
    if (from.nullable()
        && tables.count("(SELECT COUNT(*) FROM %s WHERE landfall_from IS NULL)".formatted(around))
            > 0) {
      throw new Refusal(
          "a version in the table has no %s. Give every row a start first."
              .formatted(Excerpt.of(from.name())));
    }
  }

  /** Such a delete would erase the version that it is to close. */
  private static void refuseRepeatedTimes(StagedChanges changes, String points, WorkTables tables)
      throws SQLException {
    String erasing =
        """
        %1$s AS This JOIN %1$s AS Earlier ON Earlier.landfall_place = This.landfall_place - 1
        WHERE Earlier.landfall_is_final = 0 AND Earlier.landfall_says <> %2$s AND This.landfall_says = %2$s
          AND This.landfall_origin = %3$s AND This.landfall_number + Earlier.landfall_number > 0"""
            .formatted(points, ChangeKinds.DELETE, Timeline.CHANGE);
    if (changes.cells().deletesRepeatTheirRowsTime()
        && tables.count(changes.sql().count(erasing)) > 0) {
      throw new Refusal(
          "a delete repeats the time of its row, and so cannot close that row's version. Name the time of the change in --sequence, such as Debezium's source.ts_ms.");
    }
  }

  /** Numbers the points, and notes which of them has the last word at its time. */
  private static String ordered(ChangeLayout layout, String points) {
    String order =
        "landfall_key, landfall_time, landfall_origin, "
            + String.join(", ", layout.order("Points"));
    return """
        SELECT Points.*, ROW_NUMBER() OVER (ORDER BY %1$s) AS landfall_place,
          CASE WHEN LEAD(landfall_time) OVER (PARTITION BY landfall_key ORDER BY %1$s) = landfall_time THEN 0 ELSE 1 END AS landfall_is_final
        FROM (%2$s) AS Points"""
        .formatted(order, points);
  }

  /**
   * Returns the points at which a version starts or ends. One of the table's stays although it
   * equals the one before, unless an arrival has made it so.
   */
  private String bounds(String states) {

    String differs =
        Fragments.anyOf(
            columns.observed().stream()
                .map(
                    each ->
                        syntax
                            .mapping(each)
                            .differs(
                                "This." + syntax.quote(each.name()),
                                "Earlier." + syntax.quote(each.name())))
                .toList());
    return """
        SELECT This.landfall_key, This.landfall_place, This.landfall_time, This.landfall_state, This.landfall_number,
          LEAD(This.landfall_time) OVER (PARTITION BY This.landfall_key ORDER BY This.landfall_place) AS landfall_end,
          COALESCE(LEAD(This.landfall_place) OVER (ORDER BY This.landfall_place) - 1, Total.landfall_places) AS landfall_last,
          CASE WHEN Earlier.landfall_state = %2$s AND This.landfall_state <> %2$s
            AND (This.landfall_number > 0 OR This.landfall_origin = %4$s) THEN 1 ELSE 0 END AS landfall_deletes
        FROM %1$s AS This
        LEFT JOIN %1$s AS Earlier ON Earlier.landfall_place = This.landfall_place - 1 AND Earlier.landfall_key = This.landfall_key
        CROSS JOIN (SELECT MAX(landfall_place) AS landfall_places FROM %1$s) AS Total
        WHERE Earlier.landfall_place IS NULL OR This.landfall_state <> Earlier.landfall_state
          OR (This.landfall_origin = %3$s AND Earlier.landfall_number = 0 AND Earlier.landfall_origin <> %4$s)
          OR (This.landfall_state <> %6$s AND %5$s)"""
        .formatted(states, Timeline.LIVE, Timeline.TABLE, Timeline.ABSENCE, differs, Timeline.GONE);
  }

  /** Of changes, only those count that end a row which the table has, and each row once. */
  private static String ending(Timeline timeline, String around, String bounds) {
    String deletes = bounds + " WHERE landfall_deletes = 1";
    return timeline.isSnapshot()
        ? deletes
        : "%s WHERE landfall_to IS NULL AND landfall_state = %s AND landfall_key IN (SELECT landfall_key FROM %s)"
            .formatted(around, Timeline.LIVE, deletes);
  }

  /** The limit on deletes is for rows that end, whereas the merge would see only updates. */
  private void guardDeletes(
      StagedChanges changes, Timeline timeline, String rows, WorkTables tables)
      throws SQLException {
    Fragments sql = changes.sql();
    boolean truncates = changes.truncates().isGuarded(sql.plan());
    if (!sql.plan().deletes()
        || !(truncates
            || timeline.isSnapshot()
            || sql.plan().options().has(DeleteOptions.MAX_DELETE))) {
      return;
    }
    long ending = tables.count(sql.count(rows));
    if (truncates) {
      Truncates.guard(ending);
    } else if (ending > 0) {
      Fragments live =
          sql.with(
              sql.staging()
                  .withRules(
                      rules ->
                          rules.deletingIf(
                              timeline.isSnapshot() ? timeline.isLive() : timeline.isLiveNow())));
      DeleteGuard.of(sql, false, changes.staged().rows() == 0 && sql.staging().spared().isEmpty())
          .check(ending, tables.count(new RowCounts(live).inScope()));
    }
  }

  /** A version has the values of its last point, which makes the update in place. */
  private String versions(StagedChanges changes, String states, String bounds) {
    Fragments sql = changes.sql();
    Period period = columns.period();
    Map<Column, String> values = new LinkedHashMap<>();
    columns.values().forEach(column -> values.put(column, changes.layout().cell("Latest", column)));
    values.put(period.from(), "Bound.landfall_time");
    values.put(period.to(), "COALESCE(Bound.landfall_end, %s)".formatted(period.openEnd()));
    if (period.current() != null) {
      values.put(
          period.current(),
          "CASE WHEN Bound.landfall_end IS NULL THEN %s ELSE %s END"
              .formatted(
                  OwnColumns.truth(sql.syntax(), period.current(), true),
                  OwnColumns.truth(sql.syntax(), period.current(), false)));
    }
    if (changes.mark() != null) {
      values.put(
          changes.mark().column(),
          changes.mark().valueIf("Bound.landfall_state = " + Timeline.MARKED));
    }
    // A version that no staged row stands behind gets a number that no line has.
    values.put(
        index(Stage.ROW_NUMBER).get(0),
        "CASE WHEN Latest.landfall_number > 0 THEN Latest.landfall_number ELSE -Bound.landfall_place END");
    return """
        SELECT %s
        FROM %s AS Bound JOIN %s AS Latest ON Latest.landfall_place = Bound.landfall_last
        WHERE Bound.landfall_state <> %s"""
        .formatted(
            sql.named(List.copyOf(values.keySet()), column -> requireNonNull(values.get(column))),
            bounds,
            states,
            Timeline.GONE);
  }

  /** Returns the versions that a late change has made needless. */
  private String replaced(String around, String bounds) {
    return """
        SELECT %s, Existing.landfall_from AS %s FROM %s AS Existing
        WHERE NOT EXISTS (
          SELECT 1 FROM %s AS Bound
          WHERE Bound.landfall_key = Existing.landfall_key AND Bound.landfall_time = Existing.landfall_from AND Bound.landfall_state <> %s)"""
        .formatted(
            syntax.names(columns.key()),
            syntax.quote(columns.period().from().name()),
            around,
            bounds,
            Timeline.GONE);
  }

  private Fragments merge(StagedChanges changes, Stage versions, Stage replaced) {
    Fragments sql = changes.sql();
    DeleteMark mark = changes.mark();
    List<Column> written = new ArrayList<>(columns.values());
    written.addAll(columns.period().columns());
    RowRules rules = RowRules.NONE;
    for (Map.Entry<Column, String> stamp : sql.staging().rules().stamps().entrySet()) {
      rules = rules.stamping(stamp.getKey(), stamp.getValue());
    }
    Relation rows = Relation.derived(versions.relation(), List.of());
    if (mark != null) {
      written.add(mark.column());
      String was = mark.isSet(sql.target(mark.column()));
      String is = mark.isSet(sql.cell(rows, "Source", mark.column()));
      rules =
          rules.sendingIf(
              mark.column(), "((%1$s AND NOT %2$s) OR (%2$s AND NOT %1$s))".formatted(was, is));
    }
    Options options =
        sql.plan()
            .options()
            .with(MatchOptions.OPS, EnumSet.allOf(Operation.class))
            .without(MatchOptions.OBSERVE)
            .without(DeleteOptions.MAX_DELETE);
    Plan plan = new Plan(sql.plan().table(), options, written, versionKey());
    return sql.planned(plan)
        .with(
            new Staging(
                rows, Relation.derived(replaced.relation(), List.of()), true, List.of(), rules));
  }
}
