package io.landfall.merge.sql;

import static java.util.stream.Collectors.joining;

import io.landfall.merge.describe.Plan;
import io.landfall.merge.dialect.ColumnMapping;
import io.landfall.merge.dialect.Stage;
import io.landfall.merge.dialect.Syntax;
import io.landfall.table.Column;
import io.landfall.table.ForeignKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/**
 * The pieces from which every statement and query about one table is built. The table is always
 * aliased {@code Target}, and its staged rows {@code Source}.
 *
 * @param table the table as queries read it, which in a simulation stands in for DDL
 */
public record Fragments(Syntax syntax, Plan plan, Staging staging, Claim claim, String table) {
  static final String ALWAYS = "1 = 1";
  static final String NEVER = "1 = 0";

  public Fragments(Syntax syntax, Plan plan, Staging staging) {
    this(syntax, plan, staging, Claim.NONE, syntax.relation(plan.table(), plan.descendants()));
  }

  public Fragments reading(String standIn) {
    return new Fragments(syntax, plan, staging, claim, standIn);
  }

  public Fragments planned(Plan other) {
    return new Fragments(syntax, other, staging, claim, table);
  }

  public Fragments with(Claim claimed) {
    return new Fragments(syntax, plan, staging, claimed, table);
  }

  public Fragments with(Staging other) {
    return new Fragments(syntax, plan, other, claim, table);
  }

  /** Returns the table that is changed. */
  public String relation() {
    return syntax.relation(plan.table(), plan.descendants());
  }

  /** Returns the staged rows, as they follow FROM. */
  public String sourceRows() {
    return staging.rows().sql() + " AS Source";
  }

  /** Returns the staged rows that statements read, as they follow FROM. */
  public String writtenRows() {
    if (claim.inOnePass()) {
      // In this order they are locked, and each page of the key's index is written once.
      return "(SELECT * FROM %s ORDER BY %s) AS Source".formatted(sourceRows(), key(this::source));
    }
    return Objects.requireNonNullElse(claim.rows(), staging.rows()).sql() + " AS Source";
  }

  /** Returns some staged rows joined to the table on the key. */
  public String joined(String rows) {
    return rows + " JOIN " + table + " AS Target ON " + match();
  }

  public String target(Column column) {
    return "Target." + syntax.quote(column.name());
  }

  public String source(Column column) {
    return cell(staging.rows(), "Source", column);
  }

  /** Returns a column of a relation, under some alias, in the table's type. */
  public String cell(Relation relation, String alias, Column column) {
    String reference = alias + "." + syntax.quote(column.name());
    return relation.typed() ? reference : syntax.mapping(column).staged(reference);
  }

  /** Returns the value that an update leaves in a column. */
  public String updated(Column column) {
    String sent = staging.rules().sentIf().get(column);
    return sent == null
        ? source(column)
        : "CASE WHEN %s THEN %s ELSE %s END".formatted(sent, source(column), target(column));
  }

  public String rowNumber(String alias) {
    return alias + "." + syntax.quote(Stage.ROW_NUMBER);
  }

  /** Returns the key of one side, as a list to group or order by. */
  public String key(Function<Column, String> side) {
    return plan.key().stream()
        .map(column -> syntax.mapping(column).matchable(side.apply(column)))
        .collect(joining(", "));
  }

  /** Returns the select list that {@link Dialect#read} expects. */
  public String asText(List<Column> columns, Function<Column, String> side) {
    return columns.stream()
        .map(column -> syntax.mapping(column).asText(side.apply(column)))
        .collect(joining(", "));
  }

  /** Returns a select list that gives some columns of one side their own names. */
  public String named(List<Column> columns, Function<Column, String> side) {
    return columns.stream()
        .map(column -> side.apply(column) + " AS " + syntax.quote(column.name()))
        .collect(joining(", "));
  }

  /** Returns an expression that counts the rows of {@code FROM rest}. */
  public String count(String rest) {
    return "(SELECT " + syntax.count("*") + " FROM " + rest + ")";
  }

  /** Returns the condition under which a staged row and a table row have the same key. */
  public String match() {
    return match(staging.rows(), "Source");
  }

  /** Returns the condition under which a relation's row and a table row have the same key. */
  public String match(Relation relation, String alias) {
    return plan.key().stream()
        .map(column -> equal(column, relation, alias))
        .collect(joining(" AND "));
  }

  // Plain equality keeps indexes usable, and is the same test while one side has no NULL there.
  private String equal(Column column, Relation relation, String alias) {
    ColumnMapping mapping = syntax.mapping(column);
    String left = mapping.matchable(target(column));
    String right = mapping.matchable(cell(relation, alias, column));
    return relation.columnsWithNull().contains(column) && column.nullable()
        ? mapping.nullSafeEqual(left, right)
        : mapping.equal(left, right);
  }

  /** Returns whether the engine leaves it possible for one staged row to match several. */
  public boolean mayMatchSeveral() {
    return !plan.keyIsEnforced()
        || plan.key().stream()
            .anyMatch(each -> each.nullable() && staging.rows().columnsWithNull().contains(each));
  }

  /** Returns the condition under which a matched row differs in a column that counts. */
  public String changed() {
    return differs(plan.observed());
  }

  /** Returns the condition under which a matched row is updated. */
  public String updatable() {
    return plan.updates() ? changed() + and(staging.rules().updateIf()) : NEVER;
  }

  /** Returns the condition under which a staged row is inserted. */
  public String insertable() {
    if (!plan.inserts()) {
      return NEVER;
    }
    return (plan.appends() ? ALWAYS : unmatched()) + and(staging.rules().insertIf());
  }

  /** Returns the condition under which one of {@link #writtenRows} is inserted. */
  public String inserted() {
    return claim.rows() == null ? insertable() : claimedAsNew(true);
  }

  String claimedAsNew(boolean isNew) {
    return "Source." + syntax.quote(Claim.IS_NEW) + " = " + (isNew ? 1 : 0);
  }

  /** Returns the condition under which one of {@link #writtenRows} is a table row's partner. */
  public String paired() {
    return claim.rows() == null ? match() : match() + " AND " + claimedAsNew(false);
  }

  public String differs(List<Column> columns) {
    return anyOf(columns.stream().map(this::differs).toList());
  }

  private String differs(Column column) {
    String differs = syntax.mapping(column).differs(target(column), source(column));
    String sent = staging.rules().sentIf().get(column);
    return sent == null ? differs : "(%s AND %s)".formatted(sent, differs);
  }

  /** Nests long lists by halves, since engines limit the depth of an expression. */
  public static String anyOf(List<String> conditions) {
    if (conditions.size() > 100) {
      int half = conditions.size() / 2;
      return anyOf(
          List.of(
              anyOf(conditions.subList(0, half)),
              anyOf(conditions.subList(half, conditions.size()))));
    }
    return conditions.isEmpty() ? NEVER : "(" + String.join("\n    OR ", conditions) + ")";
  }

  static String and(List<String> conditions) {
    return conditions.stream().map(each -> "\n  AND (" + each + ")").collect(joining());
  }

  /** Returns the condition under which the table lacks a staged row. */
  public String unmatched() {
    return withoutPartner(table + " AS Target", match());
  }

  /** Returns the condition under which no row of an aliased relation pairs with a staged row. */
  public String withoutPartner(String partners, String pairing) {
    return syntax.withoutPartner(sourceRows(), rowNumber("Source"), partners, pairing);
  }

  /** Returns the condition under which a relation holds a table row's key. */
  public String holdsKey(Relation relation, String alias) {
    return "EXISTS (SELECT 1 FROM %s AS %s WHERE %s)"
        .formatted(relation.sql(), alias, match(relation, alias));
  }

  /** Returns the condition under which the files lack a table row. */
  public String absent() {
    List<String> conditions = new ArrayList<>();
    if (staging.listed() != null) {
      conditions.add(holdsKey(staging.listed(), "Listed"));
    }
    // A row that is only marked may get its last values in the same merge.
    if (staging.listed() == null
        || (!staging.listsOnlyAbsent() && staging.rules().deleteMarks().isEmpty())) {
      conditions.add("NOT " + holdsKey(staging.rows(), "Source"));
    }
    staging.spared().forEach(keys -> conditions.add("NOT " + holdsKey(keys, "Spared")));
    return String.join("\n  AND ", conditions);
  }

  /** Returns the condition under which a table row is deleted. */
  public String doomed() {
    return (claim.doomed() == null ? absent() : holdsKey(claim.doomed(), "Doomed")) + andInScope();
  }

  /** Returns what to add to a condition so that it holds only for rows that may be deleted. */
  public String andInScope() {
    return and(staging.rules().deleteIf());
  }

  /** Returns whether the rows to delete are just those that no staged row matches. */
  public boolean deletesEveryUnmatchedRow() {
    return staging.listed() == null && staging.spared().isEmpty() && claim.doomed() == null;
  }

  /** Returns whether a delete takes rows away, and does not merely mark them. */
  public boolean removesRows() {
    return plan.deletes() && staging.rules().deleteMarks().isEmpty();
  }

  /** Returns the condition under which a row refers to another through a foreign key. */
  public String refers(ForeignKey key, String child, String parent) {
    List<String> conditions = new ArrayList<>();
    for (int i = 0; i < key.childColumns().size(); i++) {
      String childColumn = key.childColumns().get(i);
      String parentColumn = key.parentColumns().get(i);
      Column own =
          plan.table().column(key.parent().equals(plan.name()) ? parentColumn : childColumn);
      conditions.add(
          syntax
              .mapping(own)
              .equal(
                  parent + "." + syntax.quote(parentColumn),
                  child + "." + syntax.quote(childColumn)));
    }
    return String.join(" AND ", conditions);
  }
}
