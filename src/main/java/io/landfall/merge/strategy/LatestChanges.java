package io.landfall.merge.strategy;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.landfall.merge.dialect.Session;
import io.landfall.merge.dialect.Stage;
import io.landfall.merge.dialect.Syntax;
import io.landfall.merge.reject.BadRowQuery;
import io.landfall.merge.sql.Fragments;
import io.landfall.merge.sql.Reduction;
import io.landfall.merge.sql.Relation;
import io.landfall.merge.sql.Staging;
import io.landfall.table.Column;
import io.landfall.table.type.IntegerType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reduces changes to rows to write and keys to delete.
 *
 * <p>Each change gets a code that sorts by its place in the order and ends in its row's number. So
 * one MAX says both which change of a key is the latest, and where its values are.
 */
final class LatestChanges {

  /**
   * What to merge.
   *
   * @param outdated how many keys have only changes that are older than a remembered one
   */
  record Result(Reduction reduction, long outdated) {}

  private static final long ROWS = 1L << 32;
  private static final String IS_DELETED = "last_delete > last_upsert";
  private static final String IS_CURRENT = "staged_upsert = last_upsert";

  private final StagedChanges changes;
  private final ChangeLayout layout;
  private final Fragments sql;
  private final Syntax syntax;
  private final Column current;
  private final Column upsertRow;
  private final Column deleteRow;

  /** The columns that some change lacks, each with the column that says whether any sent it. */
  private final Map<Column, Column> gaps = new LinkedHashMap<>();

  LatestChanges(StagedChanges changes) {

    this.changes = changes;
    this.layout = changes.layout();
    this.sql = changes.sql();
    this.syntax = sql.syntax();
    current = flag("landfall_is_current");
    upsertRow = OwnColumns.declare(syntax, "landfall_upsert", IntegerType.SIGNED_64);
    deleteRow = OwnColumns.declare(syntax, "landfall_delete", IntegerType.SIGNED_64);
    for (Column column : sql.plan().columns()) {
      if (changes.kinds().mayLack(column)) {
        gaps.put(column, flag("landfall_sent_" + gaps.size()));
      }
    }
  }

  private Column flag(String name) {
    return OwnColumns.declare(syntax, name, IntegerType.SIGNED_32);
  }

  Result derive(WorkTables tables) throws SQLException {
    Stage latest = tables.derive(rowsThatCount(), List.of(upsertRow, deleteRow));
    Stage rows = tables.derive(rowsToWrite(latest), layout.key());
    Fragments merge = new StageCopy(sql).reading(rows);
    Stage deletes = keysToDelete(tables, staged(latest, deleteRow));
    Reduction reduction = reduce(merge, rows.rows(), deletes, latest.rows());
    String idle =
        "%s AS Latest WHERE %s = 0 AND %s = 0"
            .formatted(latest.relation(), of(upsertRow), of(deleteRow));
    return new Result(reduction, changes.memory() == null ? 0 : tables.count(sql.count(idle)));
  }

  /**
   * Moves the deletes out of a stage that has one change for each key, and nothing remembered to
   * compete with. That is quicker than copying the other rows, but can be done only once.
   */
  Result part(Session session, WorkTables tables) throws SQLException {
    ChangeCells cells = changes.cells();
    long keys = changes.staged().rows();
    Stage deletes = keysToDelete(tables, sql.sourceRows() + " WHERE " + cells.isDelete(sql));
    long moved =
        deletes == null
            ? 0
            : session.execute(
                syntax.delete(sql.staging().rows().sql(), cells.isDelete(sql, "Target")));
    return new Result(reduce(sql, keys - moved, deletes, keys), 0);
  }

  private Reduction reduce(Fragments upserts, long rows, @Nullable Stage deletes, long keys) {
    Fragments merge = withRules(upserts);
    if (deletes != null) {
      merge = deleting(merge, deletes);
    } else if (changes.memory() != null) {
      // A snapshot's outdated row is not a missing row.
      merge = merge.with(merge.staging().sparing(sql.staging().rows()));
    }
    if (changes.mark() != null) {
      merge = changes.mark().inPlaceOfDeletes(merge);
    }
    Reduction staged = changes.staged();
    return new Reduction(merge, rows, staged.duplicates() + Math.max(0, staged.rows() - keys));
  }

  /**
   * Returns for each key the numbers of the staged rows that count, or 0. They are stored, since a
   * planner cannot estimate a join on an expression.
   */
  private String rowsThatCount() {
    Map<Column, String> values = new LinkedHashMap<>();
    values.put(upsertRow, rowIf(writes(), "staged_upsert"));
    values.put(deleteRow, rowIf(IS_DELETED, "last_delete"));
    values.put(current, oneIf(IS_CURRENT));
    gaps.values().forEach(sent -> values.put(sent, senderRow(sent)));
    return "SELECT %s, %s AS landfall_is_deleted\nFROM (%s) AS Codes"
        .formatted(
            sql.named(List.copyOf(values.keySet()), column -> requireNonNull(values.get(column))),
            oneIf(IS_DELETED),
            latestOfEachKey());
  }

  private String latestOfEachKey() {
    String kind = layout.cell("Coded", layout.kind());
    String upsert = kind + " <> " + ChangeKinds.DELETE;
    Map<String, String> conditions = new LinkedHashMap<>();
    conditions.put("last_upsert", upsert);
    conditions.put("last_delete", sql.plan().deletes() ? "NOT " + upsert : "1 = 0");
    conditions.put("staged_upsert", upsert + " AND Coded.landfall_number > 0");
    gaps.forEach(
        (column, sent) ->
            conditions.put(sent.name() + "_last", changes.kinds().sends(kind, column)));
    return """
        SELECT %s
        FROM (
          SELECT Changed.*, %s AS landfall_code
          FROM (%s) AS Changed) AS Coded
        GROUP BY %s"""
        .formatted(
            conditions.entrySet().stream()
                .map(
                    each ->
                        "MAX(CASE WHEN %s THEN Coded.landfall_code ELSE 0 END) AS %s"
                            .formatted(each.getValue(), each.getKey()))
                .collect(joining(",\n  ")),
            code(),
            layout.staged() + remembered(),
            layout.grouping("Coded", layout.key()));
  }

  /** Without a sequence, the rows' numbers are the order, and nothing needs sorting. */
  private String code() {
    return layout.rank().isEmpty()
        ? "Changed.landfall_number"
        : "ROW_NUMBER() OVER (PARTITION BY %s ORDER BY %s) * %s + Changed.landfall_number"
            .formatted(
                layout.grouping("Changed", layout.key()),
                String.join(", ", layout.order("Changed")),
                ROWS);
  }

  private String remembered() {
    ChangeMemory memory = changes.memory();
    return memory == null
        ? ""
        : "\n    UNION ALL SELECT 0, %s FROM %s JOIN %s AS Target ON %s"
            .formatted(
                sql.named(
                    layout.columns(),
                    column ->
                        layout.key().contains(column) ? sql.source(column) : sql.target(column)),
                sql.sourceRows(),
                memory.relation(),
                sql.match());
  }

  private static String rowIf(String condition, String code) {
    return "CASE WHEN %s THEN %s %% %s ELSE 0 END".formatted(condition, code, ROWS);
  }

  /** What was sent before a delete has gone with the row. */
  private String senderRow(Column sent) {
    String code = sent.name() + "_last";
    return rowIf(changes.mark() == null ? code + " > last_delete" : "1 = 1", code);
  }

  /** A soft delete keeps the row, so there an upsert counts even if a delete follows it. */
  private String writes() {
    List<String> reasons = new ArrayList<>(List.of(IS_CURRENT));
    gaps.values().forEach(sent -> reasons.add(senderRow(sent) + " > 0"));
    return Fragments.anyOf(reasons) + (changes.mark() == null ? " AND NOT " + IS_DELETED : "");
  }

  private String of(Column column) {
    return layout.cell("Latest", column);
  }

  private String staged(Stage latest, Column row) {
    return "%s AS Latest JOIN %s ON %s = %s"
        .formatted(latest.relation(), sql.sourceRows(), sql.rowNumber("Source"), of(row));
  }

  private String rowsToWrite(Stage latest) {
    Relation stage = sql.staging().rows();
    Map<Column, String> replaced = new LinkedHashMap<>();
    StringBuilder senders = new StringBuilder();
    gaps.forEach(
        (column, sent) -> {
          String alias = sent.name() + "_by";
          senders.append(
              "\nLEFT JOIN %s AS %s ON %s = %s"
                  .formatted(stage.sql(), alias, sql.rowNumber(alias), of(sent)));
          replaced.put(column, sql.cell(stage, alias, column));
          replaced.put(sent, oneIf(of(sent) + " > 0"));
          replaced.put(current, of(current));
        });
    if (changes.mark() != null) {
      replaced.put(
          changes.mark().column(), changes.mark().valueIf("Latest.landfall_is_deleted = 1"));
    }
    return "SELECT %s\nFROM %s%s"
        .formatted(new StageCopy(sql).selecting(replaced), staged(latest, upsertRow), senders);
  }

  private static String oneIf(String condition) {
    return "CASE WHEN " + condition + " THEN 1 ELSE 0 END";
  }

  private Fragments withRules(Fragments merge) {
    Staging staging = merge.staging();
    String isCurrent = gaps.isEmpty() ? "1 = 1" : merge.source(current) + " = 1";
    if (!gaps.isEmpty()) {
      for (Column column : sql.plan().assigned()) {
        String sent = merge.source(gaps.getOrDefault(column, current)) + " = 1";
        staging = staging.withRules(rules -> rules.sendingIf(column, sent));
      }
      staging =
          staging.withRules(rules -> rules.insertingIf(isCurrent).insertingIf(isComplete(merge)));
    }
    if (changes.cells().sequenceIsInTable()) {
      String newer = changes.cells().tableIsNewer(merge, merge::source);
      staging =
          staging.withRules(
              rules -> rules.updatingIf("NOT (%s AND %s)".formatted(isCurrent, newer)));
    }
    return merge.with(staging);
  }

  private String isComplete(Fragments merge) {
    return gaps.entrySet().stream()
        .filter(gap -> changes.kinds().unsent().contains(gap.getKey()))
        .map(gap -> " AND " + merge.source(gap.getValue()) + " = 1")
        .collect(joining("", "1 = 1", ""));
  }

  /** Takes the merge that was derived. */
  Optional<BadRowQuery> incomplete(Fragments merge) {
    if (changes.kinds().unsent().isEmpty() || !merge.plan().inserts()) {
      return Optional.empty();
    }
    String keys =
        "SELECT %s FROM %s WHERE %s = 1 AND NOT (%s) AND %s"
            .formatted(
                merge.named(layout.key(), merge::source),
                merge.sourceRows(),
                merge.source(current),
                isComplete(merge),
                merge.unmatched());
    return Optional.of(changes.incomplete(keys));
  }

  /** Returns null if the files name no deletes. */
  private @Nullable Stage keysToDelete(WorkTables tables, String deletes) throws SQLException {
    if (!changes.cells().hasOperations()) {
      return null;
    }
    List<Column> columns =
        Stream.concat(layout.key().stream(), changes.cells().sequence().stream())
            .distinct()
            .toList();
    return tables.derive(
        "SELECT %s\nFROM %s".formatted(sql.named(columns, sql::source), deletes), layout.key());
  }

  private Fragments deleting(Fragments merge, Stage keys) {
    Relation listed = Relation.derived(keys.relation(), List.of());
    Staging staging = merge.staging().deleting(listed);
    if (changes.cells().sequenceIsInTable()) {
      String newer =
          changes.cells().tableIsNewer(merge, column -> merge.cell(listed, "Deleted", column));
      String outdated =
          "EXISTS (SELECT 1 FROM %s AS Deleted WHERE %s AND %s)"
              .formatted(listed.sql(), merge.match(listed, "Deleted"), newer);
      staging = staging.withRules(rules -> rules.deletingIf("NOT " + outdated));
    }
    return merge.with(staging);
  }
}
