package io.landfall.merge.sql;

import static java.util.stream.Collectors.joining;

import io.landfall.merge.describe.Plan;
import io.landfall.table.Column;
import io.landfall.table.ForeignKey;
import java.util.List;

/** Builds the expressions that count one table's rows, for comparisons and guards. */
public record RowCounts(Fragments sql) {

  public String all() {
    return sql.count(sql.table() + " AS Target");
  }

  public String upTo(long rows) {
    String first =
        sql.syntax().selectFirst(rows, "1 AS found", "FROM " + sql.table() + " AS Target");
    return sql.count("(" + first + ") AS Capped");
  }

  public String inScope() {
    return sql.count(sql.table() + " AS Target WHERE " + Fragments.ALWAYS + sql.andInScope());
  }

  public String doomed() {
    return sql.count(sql.table() + " AS Target WHERE " + sql.doomed());
  }

  public String insertable() {
    return sql.count(sql.sourceRows() + " WHERE " + sql.insertable());
  }

  public String updatable() {
    return pairsWhere(sql.updatable());
  }

  /** Counts the staged rows that the table lacks or has otherwise. */
  public String differing() {
    return sql.count(
        sql.sourceRows()
            + " WHERE "
            + sql.withoutPartner(
                sql.table() + " AS Target",
                "%s AND CASE WHEN %s THEN 0 ELSE 1 END = 1".formatted(sql.match(), sql.changed())));
  }

  /** Counts the rows to update whose key is spelled differently in the table. */
  public String respelled() {
    List<Column> key = sql.plan().assigned().stream().filter(sql.plan().key()::contains).toList();
    return sql.count(sql.joined(sql.writtenRows()) + " WHERE " + sql.differs(key));
  }

  /** Counts the staged rows that match a table row whose key is not listed. */
  public String unlisted(Relation listed) {
    return pairsWhere("NOT " + sql.holdsKey(listed, "Listed"));
  }

  private String pairsWhere(String condition) {
    return sql.count(sql.joined(sql.sourceRows()) + " WHERE " + condition);
  }

  /** Counts the staged rows that match several. */
  public String ambiguous() {
    return sql.count("(SELECT 1 AS found " + ambiguousRows() + ") AS Ambiguous");
  }

  /** Returns the staged rows that match several, from FROM on, in a group each. */
  public String ambiguousRows() {
    return "FROM %s GROUP BY %s HAVING %s > 1"
        .formatted(sql.joined(sql.sourceRows()), sql.rowNumber("Source"), sql.syntax().count("*"));
  }

  /** Counts the rows, meeting a condition, that refer to doomed rows. */
  public String referringToDoomed(ForeignKey key, String condition) {
    return sql.count(
        "%s AS Target WHERE %s AND %s"
            .formatted(sql.syntax().name(key.child()), refersToDoomed(key), condition));
  }

  /** Returns the condition under which a child's row, called Target, refers to a doomed row. */
  public String refersToDoomed(ForeignKey key) {
    return """
        EXISTS (
          SELECT 1 FROM (SELECT %s FROM %s AS Target WHERE %s) AS Parent
          WHERE %s)"""
        .formatted(
            key.parentColumns().stream().map(sql.syntax()::quote).collect(joining(", ")),
            sql.table(),
            sql.doomed(),
            sql.refers(key, "Target", "Parent"));
  }

  /** Counts a child's staged rows that use a renumbered identity. */
  public String referringToRenumbered(ForeignKey key, Relation child) {
    return sql.count(
        "%s\n  JOIN %s AS Child ON %s\n  WHERE %s"
            .formatted(
                sql.joined(sql.sourceRows()),
                child.sql(),
                sql.refers(key, "Child", "Source"),
                renumbered()));
  }

  /** Returns the condition under which a matched row has another identity value than the file's. */
  public String renumbered() {
    Plan plan = sql.plan();
    return sql.differs(
        plan.identities().stream().filter(each -> !plan.key().contains(each)).toList());
  }
}
