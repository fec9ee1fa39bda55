package io.landfall.database.postgresql;

import static java.util.stream.Collectors.joining;

import io.landfall.merge.dialect.Access;
import io.landfall.merge.dialect.ColumnMapping;
import io.landfall.merge.dialect.Locking;
import io.landfall.merge.dialect.Stage;
import io.landfall.merge.dialect.Syntax;
import io.landfall.script.LiteralRows;
import io.landfall.script.ScriptSyntax;
import io.landfall.table.Column;
import io.landfall.table.RowCursor;
import io.landfall.table.Table;
import io.landfall.table.TableName;
import io.landfall.table.type.ValueType;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** PostgreSQL's SQL. */
final class PostgresSyntax implements Syntax, ScriptSyntax {
  private static final int LONGEST_NAME_BYTES = 63;

  @Override
  public String relation(Table table, boolean descendants) {
    return (table.has(Table.Trait.INHERITED) && !descendants ? "ONLY " : "") + name(table.name());
  }

  @Override
  public Set<Quirk> quirks() {
    return Set.of(Quirk.BACKSLASH_IN_LIKE, Quirk.DOLLAR_QUOTED_STRINGS, Quirk.NESTED_COMMENTS);
  }

  /** Uses the escape form for backslashes, so that no server setting changes the meaning. */
  @Override
  public String literal(String text) {
    String standard = Syntax.super.literal(text);
    return text.indexOf('\\') < 0 ? standard : "E" + standard.replace("\\", "\\\\");
  }

  /** A planner that sees the limit picks nested loops, which are quadratic if no row comes soon. */
  @Override
  public String searchFirst(long rows, String columns, String rest) {
    return "WITH Found AS MATERIALIZED (SELECT %s %s)\nSELECT * FROM Found LIMIT %s"
        .formatted(columns, rest, rows);
  }

  @Override
  public ColumnMapping mapping(Column column) {
    return PostgresMappings.of(column);
  }

  @Override
  public String insertedColumns(List<Column> columns) {
    boolean overrides = columns.stream().anyMatch(column -> column.role() == Column.Role.IDENTITY);
    return Syntax.super.insertedColumns(columns) + (overrides ? " OVERRIDING SYSTEM VALUE" : "");
  }

  @Override
  public boolean keepsName(String name) {
    return name.getBytes(java.nio.charset.StandardCharsets.UTF_8).length <= LONGEST_NAME_BYTES;
  }

  @Override
  public List<String> advanceIdentity(Table table, Column column) {
    return List.of(PostgresSequences.advance(this, table, column));
  }

  /** The information schema leaves out a domain's default. */
  @Override
  public String defaults(TableName table) {
    return """
        SELECT a.attname, COALESCE(pg_get_expr(d.adbin, d.adrelid), pg_get_expr(t.typdefaultbin, 0))
        FROM pg_attribute a
        JOIN pg_type t ON t.oid = a.atttypid
        LEFT JOIN pg_attrdef d ON d.adrelid = a.attrelid AND d.adnum = a.attnum
        WHERE a.attrelid = to_regclass(%s) AND (d.adbin IS NOT NULL OR t.typdefaultbin IS NOT NULL)"""
        .formatted(literal(name(table)));
  }

  @Override
  public Optional<String> filteredKeys(TableName table) {
    return Optional.of(
        """
        SELECT i.indexrelid, a.attname, pg_get_expr(i.indpred, i.indrelid)
        FROM pg_index i
        JOIN pg_attribute a ON a.attrelid = i.indrelid AND a.attnum = ANY ((i.indkey::int2[])[0:i.indnkeyatts - 1])
        WHERE i.indrelid = to_regclass(%s) AND i.indisunique AND i.indisvalid AND i.indpred IS NOT NULL AND i.indexprs IS NULL"""
            .formatted(literal(name(table))));
  }

  @Override
  public Optional<String> hidesRows(TableName table) {
    return Optional.of("row_security_active(" + literal(name(table)) + ")");
  }

  @Override
  public Optional<String> permits(String permission, TableName table) {
    return Optional.of(
        "has_table_privilege(%s, %s)".formatted(literal(name(table)), literal(permission)));
  }

  @Override
  public Optional<String> permitsCreating(TableName table) {
    return Optional.of(
        "EXISTS (SELECT FROM pg_namespace WHERE nspname = %s AND has_schema_privilege(oid, 'CREATE'))"
            .formatted(literal(Objects.requireNonNull(table.schema()))));
  }

  @Override
  public List<String> afterFullRead() {
    return List.of("SET LOCAL random_page_cost = 0.5");
  }

  @Override
  public List<String> deferConstraints() {
    return List.of("SET CONSTRAINTS ALL DEFERRED");
  }

  @Override
  public List<String> checkConstraints() {
    return List.of("SET CONSTRAINTS ALL IMMEDIATE");
  }

  @Override
  public Column declare(String name, ValueType type, boolean key) {
    String sqlType = PostgresTypes.roomy(type);
    return new Column(
        name, PostgresTypes.valueType(sqlType), sqlType, null, !key, false, Column.Role.PLAIN);
  }

  @Override
  public Optional<Widening> widen(Table table, Column column, ValueType wider) {
    return PostgresTypes.widened(column, wider)
        .map(
            sqlType ->
                new Widening(
                    column.withType(PostgresTypes.valueType(sqlType), sqlType),
                    List.of(
                        "ALTER TABLE %s ALTER COLUMN %s TYPE %s%s"
                            .formatted(
                                name(table.name()),
                                quote(column.name()),
                                sqlType,
                                collate(column)))));
  }

  private static String collate(Column column) {
    return column.collation() == null ? "" : " COLLATE " + column.collation();
  }

  String createStage(String relation, List<Column> columns) {
    return "CREATE TEMPORARY TABLE %s (%s bigint, %s) ON COMMIT DROP"
        .formatted(
            relation,
            quote(Stage.ROW_NUMBER),
            columns.stream()
                .map(each -> quote(each.name()) + " " + mapping(each).stagedType() + collate(each))
                .collect(joining(", ")));
  }

  /** The planner needs only to know the stage's size and that its key is selective. */
  String analyze(String relation, List<Column> key) {
    return "SET LOCAL default_statistics_target = 5; ANALYZE " + relation + " (" + names(key) + ")";
  }

  @Override
  public String opening(Access access) {
    return "SET client_encoding = 'UTF8';\n";
  }

  @Override
  public String begin(List<Table> tables, Access access) {
    PostgresLocking locking = new PostgresLocking(this);
    return tables.stream()
        .filter(Table::exists)
        .map(table -> locking.lock(table.name(), Locking.Mode.TABLE) + ";\n")
        .distinct()
        .sorted()
        .collect(
            joining("", "BEGIN;\n" + new PostgresTransaction(this).settings(access) + ";\n", ""));
  }

  @Override
  public void writeStage(
      String relation, List<Column> columns, List<Column> key, RowCursor rows, Writer out)
      throws IOException {
    out.write(createStage(relation, columns) + ";\n");
    LiteralRows.insert(relation, rows, (cell, text) -> literal(text), out);
    if (!key.isEmpty()) {
      out.write(analyze(relation, key) + ";\n");
    }
  }

  @Override
  public String failIf(String condition, String message) {
    String body =
        "BEGIN IF ("
            + condition
            + ") THEN\n  RAISE USING MESSAGE = "
            + literal(message)
            + ";\nEND IF; END";
    return "DO " + literal(body) + ";\n";
  }

  @Override
  public String commit(List<String> stages) {
    return "COMMIT;\n";
  }
}
