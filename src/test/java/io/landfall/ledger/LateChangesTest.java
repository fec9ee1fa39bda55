package io.landfall.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import io.landfall.event.Event.Notice;
import io.landfall.event.LogLine;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Late and batched files whose rows are shaped, set aside, or changes. */
class LateChangesTest extends LedgerFixture {

  @Test
  void aLateFileMeetsTheKeysThatNewerFilesComputed() {
    site.execute("ALTER TABLE item ADD origin text");
    site.configure(
        "shaped: {files: in/*.csv, table: item, set: {id: 'CAST(Source.code AS int) + 10'}, stamp: {origin: '{file}'}}");
    Notice late = site.write("in/a.csv", 1, "code,name|1,a|2,a|3,a");
    site.send(site.write("in/b.csv", 2, "code,name|1,b"));
    site.send(site.write("in/c.csv", 3, "code,name|1,c|2,c"));
    site.execute("UPDATE item SET name = 'app' WHERE id = 11");
    site.send(late);
    assertThat(site.rows("SELECT * FROM item")).containsExactly("11,app,c", "12,c,c", "13,a,a");
  }

  @Test
  void aSnapshotHasNotOvertakenTheRowsThatItSetAside() {
    site.execute("ALTER TABLE item ADD CHECK (name <> 'bad')");
    site.configure(
        "snapshots: {files: full/*.csv, table: item, ops: [insert, update, delete], max-rejects: 1,"
            + " rejects: 'bad/{file}.csv', output: 'out/{file}.csv'}");
    Notice late = site.write("full/a.csv", 1, "id,name|1,a|2,a|3,a");
    Outcome newer = site.send(site.write("full/b.csv", 2, "id,name|1,b|2," + "x".repeat(21)));
    assertThat(LogLine.of(newer, Duration.ZERO, "1")).contains("WARN", "\"rejected\":1");
    assertThat(site.history().get(0).effect().rows().rejected()).isOne();
    site.send(late);
    assertThat(items()).containsExactly("1,b", "2,a");
    assertThat(site.rows("SELECT status FROM landfall_ledger WHERE output_staged IS NOT NULL"))
        .isEmpty();
  }

  @Test
  void aLateFileSetsAsideARowThatBreaksAConstraint() {
    site.execute("ALTER TABLE item ADD CHECK (name <> 'bad')");
    site.configure(
        "increments: {files: in/*.csv, table: item, max-rejects: 1, rejects: 'bad/{file}.csv'}");
    Notice late = site.write("in/a.csv", 1, "id,name|1,a|2,bad|3,a");
    site.send(site.write("in/b.csv", 2, "id,name|1,b"));
    assertThat(site.send(late).message()).contains("Rejected rows: 1");
    assertThat(items()).containsExactly("1,b", "3,a");
    assertThat(folder.resolve("bad/a.csv")).content().contains("2,bad");
  }

  @Test
  void changesWithASequenceShareAMergeAndNeedNoNewerFile() {
    site.configure("changes: {files: in/*.csv, table: item, op-column: op, sequence: n}");
    site.write("in/b.csv", 2, "op,n,id,name|U,5,1,b|U,6,2,b");
    site.write("in/c.csv", 3, "op,n,id,name|U,4,1,c|D,7,2,");
    assertThat(site.schedule().stream().flatMap(outcome -> outcome.reports().stream())).hasSize(1);
    site.remove("in/b.csv");
    Notice late = site.write("in/a.csv", 1, "op,n,id,name|U,1,1,a|U,2,2,a|U,3,3,a");
    assertThat(site.send(late).message()).startsWith("It came late");
    assertThat(items()).containsExactly("1,b", "3,a");
  }

  @Test
  void aLateLoadKeepsClearOfNewerChangesWithASequence() {
    site.configure(
        INCREMENTS, "changes: {files: cdc/*.csv, table: item, op-column: op, sequence: n}");
    Notice late = site.write("in/a.csv", 1, "id,name|1,a|2,a|3,a");
    site.send(site.write("cdc/b.csv", 2, "op,n,id,name|U,5,1,b|D,6,2,"));
    site.execute("UPDATE item SET name = 'app'");
    site.send(late);
    assertThat(items()).containsExactly("1,app", "3,a");
  }

  @Test
  void refusesALateRowWhoseSequenceIsAheadOfANewerFiles() {
    site.execute("ALTER TABLE item ADD n int");
    site.configure(INCREMENTS, "changes: {files: cdc/*.csv, table: item, sequence: n}");
    Notice late = site.write("in/a.csv", 1, "id,name,n|1,a,9");
    site.send(site.write("cdc/b.csv", 2, "id,name,n|1,b,5"));
    assertThat(site.send(late).message()).contains("came late", "sequence");
  }

  @Test
  void aSnapshotWithSoftDeletesOvertakesNoFile() {
    site.execute("ALTER TABLE item ADD gone boolean");
    site.configure(
        INCREMENTS,
        "soft: {files: full/*.csv, table: item, soft-delete: gone, ops: [insert, update, delete]}");
    Notice late = site.write("in/a.csv", 1, "id,name|1,a|2,a");
    site.send(site.write("full/b.csv", 2, "id,name|1,b"));
    site.send(late);
    assertThat(site.rows("SELECT * FROM item")).containsExactly("1,b,f", "2,a,t");
  }

  @Test
  void refusesToUndoADeleteAfterWhichANewerVersionLacksAColumn() {
    site.execute(
        "CREATE TABLE past (id int, a text, b text, since timestamptz, until timestamptz)");
    String history = "table: past, key: id, scd2: [since, until]";
    site.configure(
        "full: {files: full/*.csv, %s, ops: [insert, update, delete]}".formatted(history),
        "some: {files: in/*.csv, %s}".formatted(history));
    site.send(site.write("full/1.csv", 1, "id,a|1,A|2,A"));
    site.send(site.write("full/2.csv", 2, "id,a|2,A"));
    site.send(site.write("in/3.csv", 3, "id,b|1,B"));
    assertThat(site.send(site.write("in/2.csv", 2, "id,b|1,B")).message())
        .contains("came late", "lacks a column");
  }

  @Test
  void aLateSnapshotIsSplicedIntoAHistory() {
    site.execute("CREATE TABLE past (id int, name text, since timestamptz, until timestamptz)");
    site.configure(
        "past: {files: in/*.csv, table: past, key: id, scd2: [since, until], ops: [insert, update, delete]}");
    site.send(site.write("in/1.csv", 1, "id,name|1,A"));
    site.send(site.write("in/3.csv", 3, "id,name|1,A"));
    assertThat(site.send(site.write("in/2.csv", 2, "id,name|1,B")).reports()).hasSize(1);
    assertThat(site.rows("SELECT extract(second FROM since)::int, name FROM past"))
        .containsExactly("1,A", "2,B", "3,A");
  }
}
