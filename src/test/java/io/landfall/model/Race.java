package io.landfall.model;

import io.landfall.merge.run.Shortcuts;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * One case of the concurrency check: a table, a file, and the clients that write meanwhile. No two
 * clients share a key, so whatever one of them waits for is Landfall's.
 *
 * @param file its rows have neither visits nor children
 * @param named the keys that a file of changes deletes; null for a snapshot
 * @param maxDelete a number of rows
 */
record Race(
    Schema schema,
    Map<Integer, Row> table,
    Map<Integer, Row> file,
    Set<Integer> named,
    Set<String> operations,
    boolean filtered,
    int maxDelete,
    boolean allowCascade,
    boolean disableTriggers,
    String apply,
    Shortcuts shortcuts,
    List<List<Transaction>> clients) {

  static final int KEYS = 12;

  /**
   * What belongs to one key.
   *
   * @param visits a column that only the application writes
   * @param children how many rows of another table refer to it
   */
  record Row(int price, int region, int visits, int children) {
    String cells() {
      return price + "|" + region + "|" + visits;
    }
  }

  enum Action {
    SET_PRICE,
    SET_REGION,
    VISIT,
    LOCK,
    INSERT,
    DELETE,
    ADD_CHILD
  }

  /** One statement, sent when Landfall is about to send its statement of that number. */
  record Write(int moment, Action action, int key, int value) {}

  record Transaction(List<Write> writes, int endMoment, boolean commits) {}

  /**
   * The definition of a table and its child.
   *
   * @param onDelete the child's action; null without a child
   * @param audited whether a trigger notes what Landfall writes
   */
  record Schema(
      Engine engine,
      boolean enforced,
      boolean secondKey,
      boolean partitioned,
      String onDelete,
      boolean audited) {

    String table() {
      return "t%b_%b_%b_%s_%b"
          .formatted(enforced, secondKey, partitioned, onDelete, audited)
          .replace(' ', '_')
          .toLowerCase(Locale.ROOT);
    }

    String child() {
      return table() + "_child";
    }

    String create() {
      if (engine != Engine.POSTGRESQL) {
        return MySqlRaces.create(this);
      }
      List<String> statements = new ArrayList<>();
      statements.add(
          "CREATE TABLE %%1$s (id int NOT NULL %s, code int %s, price int, region int, visits int DEFAULT 0) %s"
              .formatted(
                  enforced ? "PRIMARY KEY" : "",
                  secondKey ? "UNIQUE" : "",
                  partitioned ? "PARTITION BY HASH (id)" : ""));
      for (int part = 0; partitioned && part < 2; part++) {
        statements.add(
            "CREATE TABLE %%1$s_%1$d PARTITION OF %%1$s FOR VALUES WITH (MODULUS 2, REMAINDER %1$d)"
                .formatted(part));
      }
      statements.add(
          "CREATE TABLE %2$s (parent int "
              + (onDelete == null ? ")" : "REFERENCES %1$s (id) ON DELETE " + onDelete + ")"));
      if (audited) {
        statements.add(
            "CREATE TRIGGER audit AFTER INSERT OR UPDATE OR DELETE ON %1$s FOR EACH ROW EXECUTE FUNCTION audit()");
      }
      return String.join(";", statements).formatted(table(), child());
    }

    /** Returns a statement that gives the row if it found or made one, and that cannot fail. */
    String sql(Write write) {
      if (engine != Engine.POSTGRESQL) {
        return MySqlRaces.sql(this, write);
      }
      String sql =
          switch (write.action()) {
            case SET_PRICE -> "UPDATE %1$s SET price = %4$d WHERE id = %3$d RETURNING %5$s";
            case SET_REGION -> "UPDATE %1$s SET region = %4$d WHERE id = %3$d RETURNING %5$s";
            case VISIT -> "UPDATE %1$s SET visits = visits + 1 WHERE id = %3$d RETURNING %5$s";
            case LOCK -> "SELECT %5$s FROM %1$s WHERE id = %3$d FOR UPDATE";
            case INSERT ->
                """
                INSERT INTO %1$s SELECT %3$d, %3$d, %4$d, 1, 100
                WHERE NOT EXISTS (SELECT FROM %1$s WHERE id = %3$d)
                ON CONFLICT DO NOTHING RETURNING %5$s""";
            case DELETE ->
                """
                WITH gone AS (DELETE FROM %1$s WHERE id = %3$d RETURNING *),
                orphans AS (DELETE FROM %2$s WHERE parent IN (SELECT id FROM gone))
                SELECT %5$s FROM gone""";
            case ADD_CHILD ->
                "INSERT INTO %2$s SELECT id FROM %1$s WHERE id = %3$d FOR KEY SHARE RETURNING 'child'";
          };
      return sql.formatted(table(), child(), write.key(), write.value(), "price, region, visits");
    }
  }

  String fill() {
    StringBuilder sql =
        new StringBuilder(
            "DELETE FROM %s; DELETE FROM %s; DELETE FROM written;"
                .formatted(schema.child(), schema.table()));
    table.forEach(
        (key, row) -> {
          sql.append(
              "INSERT INTO %s VALUES (%d, %2$d, %d, %d, %d);"
                  .formatted(schema.table(), key, row.price(), row.region(), row.visits()));
          sql.append(
              "INSERT INTO %s VALUES (%d);".formatted(schema.child(), key).repeat(row.children()));
        });
    return sql.toString();
  }

  boolean deletes(int key) {
    return operations.contains("delete") && (named == null || named.contains(key));
  }

  String csv() {
    StringBuilder csv =
        new StringBuilder(named == null ? "" : "op,").append("id,code,price,region\n");
    file.forEach(
        (key, row) ->
            csv.append(named == null ? "" : "U,")
                .append("%d,%1$d,%d,%d\n".formatted(key, row.price(), row.region())));
    if (named != null) {
      named.forEach(key -> csv.append("D,%d,,,\n".formatted(key)));
    }
    return csv.toString();
  }

  String[] options() {
    List<String> options =
        new ArrayList<>(List.of("key=id", "ops=" + String.join(",", operations)));
    if (operations.contains("delete")) {
      options.add("max-delete=" + maxDelete);
      options.addAll(filtered ? List.of("delete-filter=" + Scenario.FILTER) : List.of());
      options.addAll(allowCascade ? List.of("allow-cascade") : List.of());
    }
    options.addAll(named == null ? List.of() : List.of("op-column=op"));
    options.addAll(disableTriggers ? List.of("disable-triggers") : List.of());
    options.addAll(apply == null ? List.of() : List.of("apply=" + apply));
    return options.toArray(String[]::new);
  }
}
