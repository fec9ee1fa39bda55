package io.landfall.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import io.landfall.event.Event.Notice;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a late file does to a history table, on every database. */
abstract class LateHistoryRules extends LedgerFixture {

  @Test
  void aLateFileOfAHistoryUndoesNoWriteOfTheApplication() {
    site.configure("past: {files: in/*.csv, table: past, key: id, scd2: [since, until]}");
    site.send(site.write("in/a.csv", 1, "id,name|1,A|2,A"));
    Notice late = site.write("in/b.csv", 2, "id,name|1,B|3,B|4,B");
    site.send(site.write("in/c.csv", 3, "id,name|1,A|2,C|3,C"));
    site.execute(
        "UPDATE past SET name = 'Z' WHERE id = 2 AND name = 'C'", "DELETE FROM past WHERE id = 3");
    site.send(late);
    assertThat(site.rows("SELECT id, name FROM past WHERE until IS NULL"))
        .containsExactly("1,A", "2,Z", "4,B");
    assertThat(site.rows("SELECT id, name FROM past WHERE until IS NOT NULL"))
        .containsExactly("1,A", "1,B", "2,A");
  }

  @Test
  void aCorrectionIsSplicedIntoAHistoryAtTheRefusedFilesTime() {
    site.configure("past: {files: in/*.csv, table: past, key: id, scd2: [since, until]}");
    site.send(site.write("in/a.csv", 1, "id,name|1,A"));
    site.send(site.write("in/b.csv", 2, "id,name|1,B|x,B"));
    site.send(site.write("in/c.csv", 3, "id,name|1,C"));
    site.send(site.write("in/b.csv", 4, "id,name|1,B"));
    assertThat(site.rows("SELECT name FROM past WHERE until IS NULL")).containsExactly("C");
    assertThat(site.rows("SELECT name FROM past")).containsExactly("A", "B", "C");
  }

  private void deliverHistory(String options, String header, String first, String third) {
    site.configure(
        "past: {files: in/*.csv, table: past, key: id, scd2: [since, until], observe: name%s}"
            .formatted(options));
    site.send(site.write("in/1.csv", 1, header + "|" + first));
    site.send(site.write("in/3.csv", 3, header + "|" + third));
  }

  /** Cuts each start to its second, since each database spells the rest in its own way. */
  private List<String> versions(String columns) {
    return site.rows("SELECT since, " + columns + " FROM past").stream()
        .map(row -> row.replaceFirst(".*?:00:0(\\d)[^,]*", "$1"))
        .toList();
  }

  @Test
  void aLateChangeBringsBackWhatANewerOneUpdatedInPlace() {
    deliverHistory(", op-column: op", "op,id,name,note", "I,1,A,first", "U,1,A,third");
    site.send(site.write("in/2.csv", 2, "op,id,name,note|U,1,B,second"));
    assertThat(versions("name, note")).containsExactly("1,A,first", "2,B,second", "3,A,third");
  }

  @ParameterizedTest
  @ValueSource(strings = {"id,name,note|1,B,second", "id,name,note|2,B,second"})
  void refusesLateRowsThatSplitAVersionWhichANewerFileUpdatedInPlace(String late) {
    deliverHistory(", ops: [insert, update, delete]", "id,name,note", "1,A,first", "1,A,third");
    assertThat(site.send(site.write("in/2.csv", 2, late)).message())
        .contains("came late", "in place");
    assertThat(versions("name, note")).containsExactly("1,A,third");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "1,A,third; 1,A,second; 1,A,third",
        "1,C,third; 1,B,second; 1,A,first 2,B,second 3,C,third"
      })
  void takesLateRowsThatSplitNoSuchVersion(String newer, String late, String expected) {
    deliverHistory("", "id,name,note", "1,A,first", newer);
    assertThat(site.send(site.write("in/2.csv", 2, "id,name,note|" + late)).reports()).hasSize(1);
    assertThat(versions("name, note")).containsExactly(expected.split(" "));
  }

  @Test
  void aLateChangeLeavesTheValuesWithWhichANewerFileMarkedItsRow() {
    site.configure(
        "past: {files: in/*.csv, table: past, key: id, scd2: [since, until], op-column: op, soft-delete: deleted_at}");
    site.send(site.write("in/2.csv", 2, "op,id,name|U,1,B|D,1,"));
    site.send(site.write("in/1.csv", 1, "op,id,name|I,1,A"));
    assertThat(
            versions(
                "name, CASE WHEN deleted_at IS NULL THEN 0 ELSE 1 END, CASE WHEN until IS NULL THEN 0 ELSE 1 END"))
        .containsExactly("1,A,0,1", "2,B,1,0");
  }
}
