package io.landfall.database.postgresql;

import static io.landfall.conformance.Workbench.SYNC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.landfall.failure.Misconfiguration;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Partitions, inheritance, rules, triggers, deferred constraints and names. */
class PostgresTablesTest extends PostgresFixture {
  private void createPartitioned() {
    db.sql(
        "CREATE TABLE t (id int PRIMARY KEY, v text) PARTITION BY RANGE (id)",
        "CREATE TABLE low PARTITION OF t FOR VALUES FROM (0) TO (10)",
        "CREATE TABLE high PARTITION OF t FOR VALUES FROM (10) TO (20)",
        "INSERT INTO t VALUES (1, 'a'), (11, 'b')");
  }

  private void audit(String name, String table) {
    db.sql("CREATE TABLE IF NOT EXISTS fired (name text)");
    db.sql(db.target().auditTrigger(name, table).toArray(String[]::new));
  }

  private List<String> triggerStates() throws SQLException {
    return query(
        "SELECT concat_ws(' ', tgrelid::regclass, tgname, tgenabled) FROM pg_trigger ORDER BY 1");
  }

  @Test
  void triggersOfEveryStateAndPartitionAreRestored() throws SQLException {
    createPartitioned();
    audit("everywhere", "t");
    audit("always", "low");
    audit("replica", "t");
    db.sql(
        "ALTER TABLE low ENABLE ALWAYS TRIGGER always",
        "ALTER TABLE t ENABLE REPLICA TRIGGER replica",
        "ALTER TABLE high DISABLE TRIGGER everywhere");
    List<String> before = triggerStates();
    assertThat(db.counts("{'id':2} {'id':11,'v':'c'}", SYNC, "disable-triggers"))
        .isEqualTo("+1 ~1 -1");
    assertThat(db.rows("fired")).isEmpty();
    assertThat(triggerStates()).isEqualTo(before);
    db.merge("{'id':3} {'id':13}");
    assertThat(db.rows("fired")).containsExactly("always", "everywhere");
  }

  @Test
  void replicaTriggersAreSilencedWhereTheyWouldFire() throws SQLException {
    db.sql("CREATE TABLE t (id int PRIMARY KEY)");
    audit("replica", "t");
    db.sql("ALTER TABLE t ENABLE REPLICA TRIGGER replica");
    databaseDefault("session_replication_role = replica");
    db.merge("{'id':1}", "disable-triggers");
    assertThat(db.rows("fired")).isEmpty();
    assertThat(triggerStates()).containsExactly("t replica R");
  }

  @Test
  void aCascadeFromAPartitionedTableOrOnePartitionIsGuarded() {
    createPartitioned();
    db.sql(
        "CREATE TABLE child (id int REFERENCES t ON DELETE CASCADE)",
        "INSERT INTO child VALUES (11)");
    assertThat(db.refusal("{'id':1}", SYNC)).contains("1 row(s) of public.child");
    assertThat(db.refusal(db.load("high", "{'id':12}", SYNC))).contains("--allow-cascade");
  }

  @Test
  void aRowMovesBetweenPartitions() {
    createPartitioned();
    assertThat(db.counts("{'id':12,'v':'a'}", "key=v")).isEqualTo("+0 ~1 -0");
    assertThat(db.rows("high")).containsExactly("11|b", "12|a");
  }

  /** Before 17.12 and 18.7, one MERGE with both actions would show it the inserted ones. */
  @Test
  void aTriggerOfAPartitionedTableSeesTheUpdatedRows() {
    createPartitioned();
    db.sql(
        "CREATE TABLE seen (id int, v text)",
        "CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN INSERT INTO seen TABLE changed; RETURN NULL; END $$",
        "CREATE TRIGGER note AFTER UPDATE ON t REFERENCING NEW TABLE AS changed EXECUTE FUNCTION note()");
    db.merge("[{'id':0,'v':'x'},{'id':1,'v':'x'},{'id':10,'v':'x'},{'id':11,'v':'x'}]");
    assertThat(db.rows("seen")).containsExactlyInAnyOrder("1|x", "11|x");
  }

  @Test
  void aRowThatFitsNoPartitionIsNamed() {
    createPartitioned();
    assertThat(db.refusal("{'id':77,'v':'a'}")).contains("t.json", "no partition", "(77)");
  }

  @Test
  void descendantsTakePartOnlyWhenAsked() {
    db.sql(
        "CREATE TABLE t (id int PRIMARY KEY, v text)",
        "CREATE TABLE heir () INHERITS (t)",
        "INSERT INTO heir VALUES (1, 'a'), (2, 'b')");
    assertThat(db.counts("{'id':3,'v':'c'}", SYNC)).isEqualTo("+1 ~0 -0");
    assertThat(db.counts("{'id':1,'v':'x'} {'id':3,'v':'c'}", SYNC, "descendants"))
        .isEqualTo("+0 ~1 -1");
    assertThat(db.rows("heir")).containsExactly("1|x");
    assertThat(db.counts("{'id':1,'v':'y'}")).isEqualTo("+1 ~0 -0");
    assertThat(db.refusal("{'id':1,'v':'z'}", "descendants")).contains("matches 2 rows");
  }

  @Test
  void rulesSeeEveryChangeUnlessDisabled() {
    db.sql(
        "CREATE TABLE t (id int PRIMARY KEY, v text)",
        "CREATE TABLE fired (name text)",
        "INSERT INTO t VALUES (1, 'a'), (2, 'b')",
        "CREATE RULE added AS ON INSERT TO t DO ALSO INSERT INTO fired VALUES ('+' || NEW.id)",
        "CREATE RULE changed AS ON UPDATE TO t DO ALSO INSERT INTO fired VALUES ('~' || NEW.id)",
        "CREATE RULE removed AS ON DELETE TO t DO ALSO INSERT INTO fired VALUES ('-' || OLD.id)");
    assertThat(db.counts("{'id':1,'v':'x'} {'id':9}", "disable-rules")).isEqualTo("+1 ~1 -0");
    assertThat(db.rows("fired")).isEmpty();
    assertThat(db.counts("{'id':1,'v':'y'} {'id':3} {'id':9}", SYNC)).isEqualTo("+1 ~1 -1");
    assertThat(db.rows("fired")).containsExactly("+3", "-2", "~1");
  }

  @Test
  void aDeferredKeyStillCountsIdenticalRowsOnce() {
    db.sql("CREATE TABLE t (id int PRIMARY KEY INITIALLY DEFERRED)");
    assertThat(db.counts("{'id':1} {'id':1}")).isEqualTo("+1 ~0 -0");
  }

  @Test
  void aDeferredConstraintNamesItsRowWithOrWithoutTriggers() throws SQLException {
    db.sql(
        "CREATE TABLE parent (id int PRIMARY KEY)",
        "INSERT INTO parent VALUES (1)",
        "CREATE TABLE t (id int PRIMARY KEY, up int REFERENCES parent INITIALLY DEFERRED)");
    String orphan = "{'id':1,'up':1}\n{'id':2,'up':7}";
    assertThat(db.refusal(orphan)).contains("t.json, line 2", "no parent");
    audit("watcher", "t");
    assertThat(db.refusal(orphan, "disable-triggers")).contains("t.json, line 2");
    assertThat(db.counts("{'id':1,'up':1}", "disable-triggers")).isEqualTo("+1 ~0 -0");
    assertThat(triggerStates()).contains("t watcher O");
  }

  @Test
  void deferrableUniqueValuesCanBeSwapped() {
    db.sql(
        "CREATE TABLE t (id int PRIMARY KEY, code int UNIQUE DEFERRABLE)",
        "INSERT INTO t VALUES (1, 1), (2, 2)");
    assertThat(db.counts("{'id':1,'code':2} {'id':2,'code':1}")).isEqualTo("+0 ~2 -0");
    assertThat(db.refusal("{'id':3,'code':2}")).contains("t.json, line 1", "already taken");
  }

  @Test
  void aKeyPassesOnUnderAnIndexWithALooserCollation() {
    db.sql(
        "CREATE TABLE other (v {loose})",
        "CREATE TABLE t (id text NOT NULL)",
        "CREATE UNIQUE INDEX ON t (id COLLATE loose)",
        "INSERT INTO t VALUES ('a'), ('b')");
    assertThat(db.counts("{'id':'A'} {'id':'b'}", SYNC)).isEqualTo("+1 ~0 -1");
  }

  @Test
  void namesThatDifferOnlyInCaseAreKeptApart() {
    db.sql(
        "CREATE TABLE item (id int PRIMARY KEY, v text, \"V\" text)",
        "CREATE TABLE \"Item\" (id int)");
    db.merge(db.load("item", "{'id':1,'v':'small','V':'big'}"));
    assertThat(db.rows("item")).containsExactly("1|small|big");
    assertThat(db.rows("Item")).isEmpty();
    assertThatThrownBy(() -> db.merge(db.load("ITEM", "{'id':1}")))
        .hasMessageContaining("Spell it exactly");
  }

  @Test
  void theSearchPathChoosesTheSchema() throws SQLException {
    db.sql(
        "CREATE SCHEMA \"First one\"",
        "CREATE TABLE t (id serial PRIMARY KEY)",
        "CREATE TABLE \"First one\".t (id serial PRIMARY KEY)");
    databaseDefault("search_path = \"First one\", public");
    db.merge(db.load("t", "{'id':1}"), db.load("fresh", "{'id':2}"));
    assertThat(query("TABLE \"First one\".t UNION ALL TABLE \"First one\".fresh"))
        .containsExactly("1", "2");
    assertThat(query("TABLE public.t")).isEmpty();
  }

  @Test
  void aViewIsRefused() {
    db.sql("CREATE VIEW t AS SELECT 1 AS id");
    assertThatThrownBy(() -> db.merge("{'id':1}"))
        .isInstanceOf(Misconfiguration.class)
        .hasMessageContaining("is a view");
  }

  @Test
  void twoNamesThatAgreeInAllThatTheServerKeepsAreRefusedByName() {
    String start = "n".repeat(63);
    assertThat(db.refusal("[{'%1$sa':1,'%1$sb':2}]".formatted(start)))
        .contains("nnnn", "shorter one with --map");
  }
}
