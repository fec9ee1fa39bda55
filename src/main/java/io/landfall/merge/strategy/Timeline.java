package io.landfall.merge.strategy;

import static java.util.Objects.requireNonNullElse;

import io.landfall.delivery.ChangeOptions;
import io.landfall.merge.sql.Fragments;
import io.landfall.table.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gathers, for each key that a load touches, the points in time from which it has some state: the
 * load's changes, the starts and ends of the versions around them, and remembered changes.
 */
final class Timeline {
  /** A point's state. */
  static final int LIVE = 0;

  static final int MARKED = 1;
  static final int GONE = 2;

  /** Where a point comes from. At one time, a higher origin has the last word. */
  static final int TABLE = 0;

  static final int CHANGE = 1;
  static final int ABSENCE = 2;

  /** The number of each key, by which the work tables are joined. */
  static final String KEY = "landfall_key";

  /**
   * One source of points, as SQL.
   *
   * @param number the staged row, or 0
   * @param cell gives the rank and the values, or null for NULL
   */
  record Point(
      String key,
      String time,
      int origin,
      String state,
      String kind,
      String number,
      Function<Column, @Nullable String> cell) {}

  private final StagedChanges changes;
  private final ChangeLayout layout;
  private final Fragments sql;
  private final VersionColumns columns;
  private final Period period;
  private final String fileTime;
  private final String deleted;

  Timeline(StagedChanges changes, VersionColumns columns, String fileTime) {
    this.changes = changes;
    this.layout = changes.layout();
    this.sql = changes.sql();
    this.columns = columns;
    this.period = columns.period();
    this.fileTime = fileTime;
    deleted = String.valueOf(changes.mark() == null ? GONE : MARKED);
  }

  String select(Point point, String from) {
    List<Column> cells =
        Stream.concat(layout.ordering().stream(), columns.values().stream()).toList();
    return """
        SELECT %s AS landfall_key, %s AS landfall_time, %s AS landfall_origin, %s AS landfall_state,
          %s AS landfall_says, %s AS landfall_number, %s
        FROM %s"""
        .formatted(
            point.key(),
            point.time(),
            point.origin(),
            point.state(),
            point.kind(),
            point.number(),
            sql.named(
                cells, column -> requireNonNullElse(point.cell().apply(column), nothing(column))),
            from);
  }

  /** SQL Server unites no two columns of different collations. */
  private String nothing(Column column) {
    return sql.syntax().mapping(column).cast("NULL")
        + (column.collation() == null ? "" : " COLLATE " + column.collation());
  }

  /** Returns the points that the load brings. */
  String arrivals() {
    String isDelete = changes.cells().isDelete(sql);
    Point change =
        new Point(
            "MIN(%s) OVER (PARTITION BY %s)"
                .formatted(sql.rowNumber("Source"), sql.key(sql::source)),
            changeTime(),
            CHANGE,
            "CASE WHEN %s THEN %s ELSE %s END".formatted(isDelete, deleted, LIVE),
            changes.kinds().staged(),
            sql.rowNumber("Source"),
            column ->
                layout.ordering().contains(column)
                    ? layout.stagedValue(column)
                    : columns.delivered().contains(column) ? sql.source(column) : null);
    String staged =
        select(
            change, sql.sourceRows() + "\nWHERE NOT " + Fragments.anyOf(reasonsToSkip(isDelete)));
    if (!isSnapshot()) {
      return staged;
    }
    Point absence =
        new Point(
            "-ROW_NUMBER() OVER (ORDER BY %s)".formatted(sql.key(sql::target)),
            fileTime,
            ABSENCE,
            deleted,
            ChangeKinds.DELETE,
            "0",
            column -> columns.key().contains(column) ? sql.target(column) : null);
    return staged
        + "\nUNION ALL\n"
        + select(
            absence,
            "%s AS Target\nWHERE %s AND %s".formatted(sql.table(), isLive(), sql.doomed()));
  }

  boolean isSnapshot() {
    return sql.plan().deletes() && !changes.cells().hasOperations();
  }

  /** Returns the condition under which a version holds at the file's time, and is not marked. */
  String isLive() {
    return period.covers(sql, fileTime) + " AND NOT " + isMarked();
  }

  String isLiveNow() {
    return period.isOpen(sql) + " AND NOT " + isMarked();
  }

  private String isMarked() {
    DeleteMark mark = changes.mark();
    return mark == null ? "1 = 0" : mark.isSet(sql.target(mark.column()));
  }

  private String anyVersion(String condition) {
    return anyOfKey(sql.table(), condition);
  }

  /** It counts, since Snowflake takes no correlated EXISTS under an OR or in a CASE. */
  private String anyOfKey(String relation, String condition) {
    return sql.count("%s AS Target WHERE %s AND %s".formatted(relation, sql.match(), condition))
        + " > 0";
  }

  private String changeTime() {
    ChangeCells cells = changes.cells();
    if (cells.isTimed()) {
      // A row that returns to a snapshot may bring the time that it had before it went.
      return isSnapshot()
          ? "CASE WHEN %s AND NOT (%s) THEN %s ELSE %s END"
              .formatted(
                  anyVersion(
                      "NOT %s AND %2$s > %3$s AND %2$s <= %4$s"
                          .formatted(
                              isMarked(), sql.target(period.to()), cells.start(sql), fileTime)),
                  anyVersion(isLive()),
                  fileTime,
                  cells.start(sql))
          : cells.start(sql);
    }
    if (!sql.plan().options().has(ChangeOptions.SEQUENCE)) {
      return fileTime;
    }
    // The highest sequence is the present state, however old its file.
    String end =
        "CASE WHEN %s THEN %s ELSE %s END"
            .formatted(period.isOpen(sql), sql.target(period.from()), sql.target(period.to()));
    return "COALESCE((SELECT MAX(%1$s) FROM %2$s AS Target WHERE %3$s AND %1$s > %4$s), %4$s)"
        .formatted(end, sql.table(), sql.match(), fileTime);
  }

  private List<String> reasonsToSkip(String isDelete) {
    List<String> reasons = new ArrayList<>();
    ChangeCells cells = changes.cells();
    ChangeMemory memory = changes.memory();
    List<String> filters = sql.staging().rules().deleteIf();
    if (!sql.plan().deletes()) {
      reasons.add(isDelete);
    } else if (cells.hasOperations() && !filters.isEmpty()) {
      String time = cells.isTimed() ? cells.start(sql) : fileTime;
      String excluded =
          "CASE WHEN (%s) THEN 1 ELSE 0 END = 0".formatted(String.join(") AND (", filters));
      reasons.add(
          "(%s AND %s)"
              .formatted(isDelete, anyVersion(period.covers(sql, time) + " AND " + excluded)));
    }
    if (!cells.isTimed() && cells.sequenceIsInTable()) {
      // A newer change that is remembered is a point of its own, which this one may complete.
      String newer =
          ChangeCells.follows(
              layout.rank().stream().map(sql::target).toList(),
              layout.rank().stream().map(layout::stagedValue).toList());
      reasons.add(
          "(%s AND NOT (%s))"
              .formatted(
                  anyVersion(cells.tableIsNewer(sql, sql::source)),
                  memory == null ? "1 = 0" : anyOfKey(memory.relation(), newer)));
    }
    return reasons;
  }

  /** Returns each key with the time from which its versions are derived anew. */
  String touchedKeys(String arrivals) {
    return """
        SELECT landfall_key, %s AS landfall_earliest, %s FROM (
          SELECT Arrival.*, ROW_NUMBER() OVER (PARTITION BY landfall_key ORDER BY landfall_time) AS landfall_rank
          FROM %s AS Arrival) AS Ranked
        WHERE landfall_rank = 1"""
        .formatted(earliest(), sql.syntax().names(columns.key()), arrivals);
  }

  /** A value that was neither sent nor observed may stem from any earlier change. */
  private String earliest() {
    ChangeMemory memory = changes.memory();
    if (memory == null || columns.keptBy(changes).stream().noneMatch(changes.kinds()::mayLack)) {
      return "landfall_time";
    }
    return """
        COALESCE((
          SELECT MIN(%1$s) FROM %2$s AS Kept WHERE %3$s
          HAVING MIN(%1$s) < Ranked.landfall_time AND MAX(%1$s) >= Ranked.landfall_time), landfall_time)"""
        .formatted(
            layout.cell("Kept", columns.start()),
            memory.relation(),
            layout.equal(columns.key(), "Kept", "Ranked"));
  }

  /** Returns the table's versions that an arrival can change. Older ones are not even read. */
  String versionsAround(String touched) {
    return """
        SELECT Touched.landfall_key, Touched.landfall_earliest, %1$s AS landfall_from,
          CASE WHEN NOT %2$s THEN %3$s END AS landfall_to,
          CASE WHEN %4$s THEN %5$s ELSE %6$s END AS landfall_state, %7$s
        FROM %8$s AS Touched JOIN %9$s AS Target ON %10$s
        WHERE %2$s OR (%3$s >= Touched.landfall_earliest AND (%1$s IS NULL OR %3$s > %1$s))"""
        .formatted(
            sql.target(period.from()),
            period.isOpen(sql),
            sql.target(period.to()),
            isMarked(),
            MARKED,
            LIVE,
            sql.named(columns.values(), sql::target),
            touched,
            sql.table(),
            layout.equal(columns.key(), "Target", "Touched"));
  }

  /** Returns all points, given the three tables above. */
  String points(String arrivals, String touched, String around) {
    Function<Column, @Nullable String> stored =
        column -> layout.ordering().contains(column) ? null : layout.cell("Existing", column);
    Point start =
        new Point(
            "Existing.landfall_key",
            "Existing.landfall_from",
            TABLE,
            "Existing.landfall_state",
            ChangeKinds.WHOLE,
            "0",
            stored);
    Point end =
        new Point(
            "Existing.landfall_key",
            "Existing.landfall_to",
            TABLE,
            "" + GONE,
            ChangeKinds.DELETE,
            "0",
            column -> null);
    String versions = around + " AS Existing";
    String gap =
        """

        WHERE Existing.landfall_to IS NOT NULL AND NOT EXISTS (
          SELECT 1 FROM %s AS Later WHERE Later.landfall_key = Existing.landfall_key AND Later.landfall_from = Existing.landfall_to)"""
            .formatted(around);
    List<String> sources =
        new ArrayList<>(List.of("SELECT * FROM " + arrivals, select(end, versions + gap)));
    ChangeMemory memory = changes.memory();
    if (memory == null || !changes.cells().isTimed()) {
      sources.add(select(start, versions));
    } else {
      // A remembered change stands in for the start that it caused, since it knows what it lacked.
      String explained =
          remembered(
              memory, "%1$s = Existing.landfall_from AND %1$s >= Existing.landfall_earliest");
      sources.add(select(start, versions + "\nWHERE NOT " + explained));
    }
    if (memory != null) {
      sources.add(rememberedUpserts(memory, versions));
      sources.add(rememberedDeletes(memory, touched));
    }
    return String.join("\nUNION ALL\n", sources);
  }

  private String remembered(ChangeMemory memory, String conditionOnTime) {
    return "EXISTS (SELECT 1 FROM %s AS Other WHERE %s AND %s)"
        .formatted(
            memory.relation(),
            layout.equal(columns.key(), "Other", "Existing"),
            conditionOnTime.formatted(layout.cell("Other", columns.start())));
  }

  /**
   * They matter only where an arrival is late. Each has the state and values of the version that it
   * lies in, except those that a later change has updated in place.
   */
  private String rememberedUpserts(ChangeMemory memory, String versions) {
    String time = rememberedTime("Existing");
    String kind = layout.cell("Kept", layout.kind());
    String isLast =
        "%1$s = MAX(%1$s) OVER (PARTITION BY Existing.landfall_key, Existing.landfall_from)"
            .formatted(time);
    Point upsert =
        new Point(
            "Existing.landfall_key",
            time,
            CHANGE,
            "Existing.landfall_state",
            kind,
            "0",
            column -> {
              String kept = layout.cell("Kept", column);
              String stored = layout.cell("Existing", column);
              if (columns.unobserved().contains(column) && memory.has(column)) {
                return "CASE WHEN %s OR NOT (%s) THEN %s ELSE %s END"
                    .formatted(
                        isLast,
                        changes.kinds().sends(kind, column),
                        stored,
                        sql.syntax().mapping(column).cast(kept));
              }
              return layout.ordering().contains(column) ? kept : stored;
            });
    return select(
        upsert,
        """
        %1$s JOIN %2$s AS Kept ON %3$s
        WHERE %4$s <> %5$s AND %6$s >= Existing.landfall_from AND (Existing.landfall_to IS NULL OR %6$s < Existing.landfall_to)
          AND %7$s"""
            .formatted(
                versions,
                memory.relation(),
                layout.equal(columns.key(), "Kept", "Existing"),
                kind,
                ChangeKinds.DELETE,
                time,
                changes.cells().isTimed()
                    ? remembered(memory, "%s >= Existing.landfall_earliest")
                    : "1 = 1"));
  }

  /** Where the sequence tells no time, the remembered changes compete with the arrivals. */
  private String rememberedTime(String key) {
    return changes.cells().isTimed()
        ? layout.cell("Kept", columns.start())
        : key + ".landfall_earliest";
  }

  private String rememberedDeletes(ChangeMemory memory, String touched) {
    String time = rememberedTime("Touched");
    Point delete =
        new Point(
            "Touched.landfall_key",
            time,
            CHANGE,
            deleted,
            ChangeKinds.DELETE,
            "0",
            column -> layout.ordering().contains(column) ? layout.cell("Kept", column) : null);
    return select(
        delete,
        "%s AS Touched JOIN %s AS Kept ON %s\nWHERE %s = %s AND %s >= Touched.landfall_earliest AND %s"
            .formatted(
                touched,
                memory.relation(),
                layout.equal(columns.key(), "Kept", "Touched"),
                layout.cell("Kept", layout.kind()),
                ChangeKinds.DELETE,
                time,
                sql.plan().deletes() ? "1 = 1" : "1 = 0"));
  }
}
