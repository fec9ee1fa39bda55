package io.landfall.ledger;

import static io.landfall.ledger.Outcome.Status.APPLIED;
import static io.landfall.ledger.Outcome.Status.FAILED;
import static io.landfall.ledger.Outcome.Status.IGNORED;
import static io.landfall.ledger.Outcome.Status.REFUSED;
import static io.landfall.ledger.Outcome.Status.SIMULATED;
import static io.landfall.ledger.Outcome.Status.SKIPPED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.landfall.event.Event.Notice;
import io.landfall.event.Event.Request;
import io.landfall.failure.Refusal;
import io.landfall.ledger.order.LedgerEntry;
import io.landfall.testing.Site;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class EventRulesTest extends LateHistoryRules {

  @Test
  void appliesAFileOnce() {
    Notice notice = site.write("log/a.csv", 1, "id,name|1,a");
    assertThat(site.send(notice).status()).isEqualTo(APPLIED);
    assertThat(site.send(notice).status()).isEqualTo(SKIPPED);
    assertThat(visits()).containsExactly("1,a");
  }

  @Test
  void appliesTheSameContentWhenItIsUploadedAgain() {
    site.send(site.write("log/a.csv", 1, "id,name|1,a"));
    site.send(site.write("log/a.csv", 2, "id,name|1,a"));
    assertThat(visits()).containsExactly("1,a", "1,a");
  }

  @Test
  void keepsLongAndSimilarNamesApart() {
    String deep = ("d".repeat(200) + "/").repeat(3);
    site.configure("appends: {files: 'log/**.csv', table: visit}");
    for (String name : List.of("log/" + deep + "e.csv", "log/" + deep + "E .csv")) {
      assertThat(site.send(site.write(name, 1, "id,name|1,a")).status()).isEqualTo(APPLIED);
    }
    assertThat(visits()).hasSize(2);
    assertThat(files(site.schedule(), APPLIED)).isEmpty();
  }

  @Test
  void remembersFilesWhenADeliveryIsRenamed() {
    Notice notice = site.write("log/a.csv", 1, "id,name|1,a");
    site.send(notice);
    site.configure("renamed: {files: log/*.csv, table: VISIT}");
    assertThat(site.send(notice).status()).isEqualTo(SKIPPED);
  }

  @Test
  void skipsWhatANewerSnapshotHasOvertaken() {
    Notice increment = site.write("in/a.csv", 1, "id,name|9,old");
    Notice older = site.write("full/a.csv", 2, "id,name|1,old|2,old");
    site.send(site.write("full/b.csv", 3, "id,name|1,new"));
    assertThat(site.send(older).message()).contains("newer snapshot", "b.csv");
    assertThat(site.send(increment).status()).isEqualTo(SKIPPED);
    assertThat(items()).containsExactly("1,new");
  }

  @Test
  void fitsLateFilesInBeforeNewerOnes() {
    Notice late = site.write("in/a.csv", 1, "id,name|1,a|2,a|3,a");
    site.send(site.write("in/c.csv", 3, "id,name|1,c"));
    site.send(site.write("in/b.csv", 2, "id,name|1,b|2,b"));
    site.send(late);
    assertThat(items()).containsExactly("1,c", "2,b", "3,a");
  }

  @Test
  void aLateFileUndoesNoWriteOfTheApplication() {
    Notice late = site.write("in/a.csv", 1, "id,name|1,old|2,old|9,old");
    site.send(site.write("in/b.csv", 2, "id,name|1,new|2,new|3,new"));
    site.execute(
        "UPDATE item SET name = 'shipped' WHERE id IN (1, 3)", "DELETE FROM item WHERE id = 2");
    assertThat(site.send(late).reports().get(0).counts().inserted()).isOne();
    assertThat(items()).containsExactly("1,shipped", "3,shipped", "9,old");
  }

  @Test
  void aSnapshotOvertakesOnlyItsOwnColumns() {
    Notice late = site.write("full/a.csv", 1, "id,name|1,a|2,a");
    site.send(site.write("full/b.csv", 2, "id|1|3"));
    site.execute("INSERT INTO item VALUES (4, 'app')");
    assertThat(site.send(late).status()).isEqualTo(APPLIED);
    assertThat(items()).containsExactly("1,a", "3,null", "4,app");
  }

  @Test
  void aNewerFilterTakesTheRowsThatALateFileMovesIntoIt() {
    site.configure(
        INCREMENTS,
        "part: {files: full/*.csv, table: item, ops: [insert, update, delete], delete-filter: Target.name = 'x'}");
    site.send(site.write("in/a.csv", 1, "id,name|1,y|2,y"));
    Notice late = site.write("in/b.csv", 2, "id,name|1,x|3,x|4,y");
    site.send(site.write("full/c.csv", 3, "id,name|5,x"));
    site.send(late);
    assertThat(items()).containsExactly("2,y", "4,y", "5,x");
  }

  /** Makes a table whose files in full/ replace the rows of one shelf, which is 1 by default. */
  private void stockShelves() {
    site.execute(
        "CREATE TABLE stock (id int NOT NULL PRIMARY KEY, shelf int DEFAULT 1, a varchar(9), b varchar(9))");
    site.configure(
        "increments: {files: in/*.csv, table: stock}",
        "updates: {files: fix/*.csv, table: stock, ops: [update]}",
        "shelves: {files: 'full/{n}/*.csv', table: stock, ops: [insert, update, delete], delete-filter: 'Target.shelf = {n}'}");
  }

  private List<String> stock() {
    return site.rows("SELECT id, shelf, a, b FROM stock");
  }

  @Test
  void aNewerFilterTakesALateRowThatAnUpdateHasTouched() {
    stockShelves();
    Notice late = site.write("in/a.csv", 1, "id,shelf,a|1,1,late|2,2,late");
    site.send(site.write("fix/b.csv", 2, "id,shelf,a|1,1,fix|2,2,fix"));
    site.send(site.write("full/1/c.csv", 3, "id,shelf,a|3,1,full"));
    site.send(late);
    assertThat(stock()).containsExactly("2,2,fix,null", "3,1,full,null");
  }

  @Test
  void aLateCellIsLostWithItsRowThoughNewerFilesHadTheKeyBeforeAndAfter() {
    stockShelves();
    Notice late = site.write("in/a.csv", 1, "id,b|1,late|2,late");
    site.send(site.write("in/b.csv", 2, "id,shelf,a|1,1,b|2,2,b"));
    site.send(site.write("full/1/c.csv", 3, "id,shelf|3,1"));
    site.send(site.write("in/d.csv", 4, "id,shelf,a|1,2,d"));
    site.send(late);
    assertThat(stock()).containsExactly("1,2,d,null", "2,2,b,late", "3,1,null,null");
  }

  @Test
  void aNewerFilterSeesALateValueThroughAFileThatLacksItsColumn() {
    stockShelves();
    site.send(site.write("in/a.csv", 1, "id,shelf|1,1|2,1"));
    Notice late = site.write("in/b.csv", 2, "id,shelf|1,2");
    site.send(site.write("in/c.csv", 3, "id,a|1,c|2,c"));
    site.send(site.write("full/2/d.csv", 4, "id,shelf|3,2"));
    site.send(late);
    assertThat(stock()).containsExactly("2,1,c,null", "3,2,null,null");
  }

  @Test
  void aNewerFilterTakesALateRowByItsDefaultAndLeavesTheApplicationsRow() {
    stockShelves();
    Notice late = site.write("in/a.csv", 1, "id,a|1,late|2,late");
    site.send(site.write("full/1/b.csv", 2, "id,a|3,full"));
    site.execute("INSERT INTO stock (id, shelf, a) VALUES (2, 1, 'app')");
    site.send(late);
    assertThat(stock()).containsExactly("2,1,app,null", "3,1,full,null");
  }

  @Test
  void refusesALateRowThatMayBeOneThatANewerFilterHasDeleted() {
    stockShelves();
    site.send(site.write("in/a.csv", 1, "id,shelf|1,2|2,2"));
    Notice late = site.write("in/b.csv", 2, "id,a|1,late");
    site.send(site.write("full/2/c.csv", 3, "id,shelf|2,2"));
    assertThat(site.send(late).message()).contains("came late", "may have deleted");
    assertThat(stock()).containsExactly("2,2,null,null");
  }

  @Test
  void aLateSnapshotDeletesARowThatANewerOneSetAside() {
    site.configure(
        "snapshots: {files: full/*.csv, table: item, ops: [insert, update, delete],"
            + " require: [\"Source.name <> 'bad'\"], max-rejects: 1, rejects: 'bad/{file}.csv'}");
    site.send(site.write("full/a.csv", 1, "id,name|1,a|2,a"));
    Notice late = site.write("full/b.csv", 2, "id,name|1,b");
    site.send(site.write("full/c.csv", 3, "id,name|1,c|2,bad"));
    site.send(late);
    assertThat(items()).containsExactly("1,c");
  }

  @Test
  void aLateDeleteOfARowThatCameBackEmptiesOnlyWhatOlderFilesWrote() {
    stockShelves();
    site.configure("changes: {files: in/*.csv, table: stock, op-column: op}");
    site.send(site.write("in/a.csv", 1, "op,id,a,b|U,1,old,old"));
    Notice late = site.write("in/b.csv", 2, "op,id|D,1");
    site.send(site.write("in/c.csv", 3, "op,id,a|U,1,new"));
    site.execute("UPDATE stock SET a = 'app', shelf = 7");
    site.send(late);
    assertThat(stock()).containsExactly("1,7,app,null");
  }

  @Test
  void aLateFileWithSoftDeletesUndoesNoWriteOfTheApplication() {
    site.execute("CREATE TABLE soft (id int NOT NULL PRIMARY KEY, name varchar(9), gone int)");
    site.configure(
        "soft: {files: in/*.csv, table: soft, soft-delete: gone, ops: [insert, update, delete]}");
    site.send(site.write("in/a.csv", 1, "id,name|1,a|2,a|3,a|4,a"));
    Notice late = site.write("in/b.csv", 2, "id,name|1,b|3,b|5,b");
    site.send(site.write("in/c.csv", 3, "id,name|1,c|2,c"));
    site.execute(
        "UPDATE soft SET name = 'app', gone = 1 WHERE id = 1",
        "UPDATE soft SET gone = 0 WHERE id = 4");
    site.send(late);
    assertThat(site.rows("SELECT id, name, gone FROM soft"))
        .containsExactly("1,app,1", "2,c,0", "3,b,1", "4,a,0", "5,b,1");
  }

  @Test
  void mergesDueFilesAtOnceAndTheLastWinsForEachCell() {
    site.execute(
        "CREATE TABLE wide (id int NOT NULL PRIMARY KEY, a varchar(9), b varchar(9) DEFAULT 'none')");
    site.configure("wide: {files: in/*.csv, table: wide}");
    site.write("in/1.csv", 1, "id,a,b|1,a1,b1|2,a1,b1");
    site.write("in/2.csv", 2, "id,a|1,a2|3,a2|3,a2");
    site.write("in/3.csv", 3, "b,id|b3,2");
    List<Outcome> outcomes = site.schedule();
    assertThat(files(outcomes, APPLIED)).containsExactly("1.csv", "2.csv", "3.csv");
    assertThat(outcomes.stream().flatMap(outcome -> outcome.reports().stream())).hasSize(1);
    assertThat(site.rows("SELECT id, a, b FROM wide"))
        .containsExactly("1,a2,b1", "2,a1,b3", "3,a2,none");
  }

  @Test
  void aCorrectionTakesThePlaceOfTheRefusedFile() {
    site.send(site.write("in/a.csv", 1, "id,name|1,a|x,a"));
    site.send(site.write("in/b.csv", 2, "id,name|1,b"));
    site.send(site.write("in/a.csv", 3, "id,name|1,a|y,a"));
    Notice corrected = site.write("in/a.csv", 4, "id,name|1,a|2,a");
    assertThat(site.send(corrected).status()).isEqualTo(APPLIED);
    assertThat(site.send(corrected).status()).isEqualTo(SKIPPED);
    assertThat(items()).containsExactly("1,b", "2,a");
    assertThat(site.history())
        .filteredOn(entry -> !entry.wasApplied())
        .hasSize(2)
        .allMatch(entry -> entry.status() == LedgerEntry.Status.RESOLVED)
        .allMatch(entry -> ("" + entry.message()).contains("took its place"));
  }

  @Test
  void restoresAnotherDeliverysIncrementsAfterALateSnapshot() {
    site.send(site.write("in/a.csv", 1, "id,name|7,a"));
    Notice late = site.write("full/b.csv", 2, "id,name|1,b|2,b");
    site.send(site.write("in/c.csv", 3, "id,name|2,c|3,c"));
    site.send(late);
    assertThat(items()).containsExactly("1,b", "2,c", "3,c");
  }

  @Test
  void takesAFilteredDeleteForNoSnapshot() {
    site.configure(
        "part: {files: in/*.csv, table: item, ops: [insert, update, delete],"
            + " delete-filter: Target.id < 5}");
    Notice late = site.write("in/a.csv", 1, "id,name|1,a|8,a");
    site.send(site.write("in/b.csv", 2, "id,name|2,b"));
    site.send(late);
    assertThat(items()).containsExactly("2,b", "8,a");
  }

  @Test
  void ordersFilesOfOneSecondByName() {
    Notice first = site.write("in/a.csv", 1, "id,name|1,a");
    site.send(site.write("in/b.csv", 1, "id,name|1,b"));
    site.send(first);
    assertThat(items()).containsExactly("1,b");
  }

  @Test
  void followsOneKeyThroughThreeWritesInOneSecond() {
    for (String name : List.of("a", "bb", "a")) {
      Notice notice = site.write("in/a.csv", 1, "id,name|1," + name);
      assertThat(site.send(notice).status()).isEqualTo(APPLIED);
      assertThat(site.send(notice).status()).isEqualTo(SKIPPED);
      assertThat(items()).containsExactly("1," + name);
    }
  }

  @Test
  void simplyAppliesALateAppend() {
    Notice late = site.write("log/a.csv", 1, "id,name|1,a");
    site.send(site.write("log/b.csv", 2, "id,name|2,b"));
    site.remove("log/b.csv");
    site.send(late);
    assertThat(visits()).containsExactly("1,a", "2,b");
  }

  @Test
  void refusesALateFileWhenANewerOneIsGone() {
    Notice late = site.write("in/a.csv", 1, "id,name|1,a|2,a");
    site.send(site.write("in/b.csv", 2, "id,name|1,b"));
    site.remove("in/b.csv");
    Outcome outcome = site.send(late);
    assertThat(outcome.status()).isEqualTo(REFUSED);
    assertThat(outcome.message()).contains("a.csv came late", "b.csv", "overwritten or removed");
    assertThat(items()).containsExactly("1,b");
  }

  @Test
  void refusesLateInsertsOnlyWhereKeysCollide() {
    Notice harmless = site.write("new/a.csv", 1, "id,name|1,a");
    Notice colliding = site.write("new/b.csv", 2, "id,name|2,b|3,b");
    site.send(site.write("new/c.csv", 3, "id,name|3,c"));
    assertThat(site.send(harmless).status()).isEqualTo(APPLIED);
    assertThat(site.send(colliding).message()).contains("came late", "same keys");
    assertThat(items()).containsExactly("1,a", "3,c");
  }

  @Test
  void refusesALateUpdateOfATableThatNewerRowsWereAppendedTo() {
    site.configure(APPENDS, "fixes: {files: in/*.csv, table: visit, key: id}");
    Notice late = site.write("in/a.csv", 1, "id,name|1,a");
    site.send(site.write("log/b.csv", 2, "id,name|1,b"));
    assertThat(site.send(late).message()).contains("came late", "appended");
    assertThat(visits()).containsExactly("1,b");
  }

  @Test
  void refusesALateFileWhoseUnobservedValuesMayHaveBeenDue() {
    site.configure("watched: {files: in/*.csv, table: item, observe: id}");
    Notice harmless = site.write("in/a.csv", 1, "id,name|1,a");
    Notice first = site.write("in/b.csv", 2, "id,name|2,b");
    site.send(site.write("in/c.csv", 3, "id,name|2,c"));
    assertThat(site.send(harmless).status()).isEqualTo(APPLIED);
    assertThat(site.send(first).message()).contains("came late", "observe");
    assertThat(items()).containsExactly("1,a", "2,c");
  }

  @Test
  void blamesNoFileForAnOddEvent() {
    List<String> file = site.write("in/a.csv", 1, "id,name|1,a").readings();
    assertThatThrownBy(() -> new Notice(file, "e".repeat(5000), null, null))
        .hasMessageContaining("ETag");
    assertThat(site.send(new Notice(file, null, null, "0".repeat(5000))).status())
        .isEqualTo(APPLIED);
  }

  @Test
  void readsTheCurrentFileAndReportsALostIncrementOnce() {
    Notice overwritten = site.write("in/a.csv", 1, "id,name|1,a");
    site.write("in/a.csv", 2, "id,name|2,b");
    assertThat(site.send(overwritten).warning()).contains("overwritten before it could be read");
    assertThat(site.send(overwritten).warning()).isNull();
    assertThat(items()).containsExactly("2,b");
    assertThat(site.history())
        .extracting(LedgerEntry::status)
        .containsExactlyInAnyOrder(LedgerEntry.Status.APPLIED, LedgerEntry.Status.LOST);
  }

  @Test
  void losesNothingWithASnapshotOrAFileThatWasReadInTime() {
    Notice snapshot = site.write("full/a.csv", 1, "id,name|1,a");
    site.write("full/a.csv", 2, "id,name|2,b");
    assertThat(site.send(snapshot).warning()).isNull();
    Notice read = site.write("in/a.csv", 3, "id,name|3,c");
    site.send(read);
    site.write("in/a.csv", 4, "id,name|4,d");
    assertThat(site.send(read).warning()).isNull();
  }

  @Test
  void failsForAFileThatWasRemovedUnread() {
    Notice read = site.write("in/a.csv", 1, "id,name|1,a");
    Notice unread = site.write("in/b.csv", 2, "id,name|2,b");
    site.send(read);
    site.remove("in/a.csv");
    site.remove("in/b.csv");
    assertThat(site.send(read).status()).isEqualTo(SKIPPED);
    assertThat(site.send(unread).status()).isEqualTo(FAILED);
  }

  @Test
  void triesARefusedFileAgainOnlyWhenForcedOrUploadedAnew() {
    Notice bad = site.write("in/a.csv", 1, "id,name|x,a");
    assertThat(site.send(bad).message()).contains("a.csv", "\"x\"");
    assertThat(site.send(site.write("in/b.csv", 2, "id,name|2,b")).status()).isEqualTo(APPLIED);

    // Mended in place, with the same size and time: only a second reading could notice.
    site.write("in/a.csv", 1, "id,name|1,a");
    assertThat(site.send(bad).message()).contains("\"x\"", "Refused earlier");
    assertThat(site.schedule()).noneMatch(Outcome::isFailure);
    assertThat(items()).containsExactly("2,b");

    assertThat(site.force("in/a.csv").status()).isEqualTo(APPLIED);
    assertThat(site.send(bad).status()).isEqualTo(SKIPPED);
    assertThat(items()).containsExactly("1,a", "2,b");
  }

  @Test
  void rollsBackByForceAndMovesOnWithTheNextFile() {
    site.send(site.write("full/z.csv", 1, "id,name|1,good"));
    Notice pending = site.write("full/b.csv", 2, "id,name|1,pending");
    site.send(site.write("full/c.csv", 3, "id,name|1,bad|2,bad"));
    site.force("full/z.csv");
    site.send(pending);
    site.schedule();
    assertThat(items()).containsExactly("1,good");

    long thisSecond = Duration.between(Site.EPOCH, Instant.now()).toSeconds();
    site.send(site.write("full/a.csv", thisSecond, "id,name|1,next"));
    assertThat(items()).containsExactly("1,next");
  }

  @Test
  void simulatesWithoutCreatingTheLedger() {
    site.write("in/a.csv", 1, "id,name|1,a");
    site.write("in/b.csv", 2, "id,name|x,b");
    List<Outcome> outcomes = site.dispatch(new Request(List.of(), null, true, false), null);
    assertThat(files(outcomes, SIMULATED)).containsExactly("a.csv");
    assertThat(files(outcomes, REFUSED)).containsExactly("b.csv");
    assertThat(site.history()).isEmpty();
    assertThat(items()).isEmpty();
    assertThatThrownBy(() -> site.rows("SELECT * FROM landfall_ledger"))
        .hasMessageFindingMatch("(?i)landfall_ledger");
  }

  @Test
  void createsAMissingTableAndRemembersIt() {
    site.configure("fresh: {files: in/*.csv, table: fresh, key: id}");
    Notice late = site.write("in/a.csv", 1, "id,name|1,a|2,a");
    Notice first = site.write("in/b.csv", 2, "id,name|1,b");
    site.send(first);
    site.send(late);
    assertThat(site.send(first).status()).isEqualTo(SKIPPED);
    assertThat(site.rows("SELECT id, name FROM fresh")).containsExactly("1,b", "2,a");
  }

  @Test
  void ignoresWhatItWroteItselfAndWhatMatchesNothing() {
    site.configure("all: {files: 'in/**', table: item, output: 'in/out/{table}.csv'}");
    site.send(site.write("in/a.csv", 1, "id,name|1,a"));
    assertThat(folder.resolve("in/out/item.csv")).content().contains("1,a");
    for (String name : List.of("in/out/item.csv", "in/b.csv.landfall-staged", "other/a.csv")) {
      assertThat(site.send(site.write(name, 2, "id,name|2,b")).status()).isEqualTo(IGNORED);
    }
    site.schedule();
    assertThat(items()).containsExactly("1,a");
  }

  @Test
  void publishesOnTheRetryWhatTheFirstRunCouldNot() throws Exception {
    site.configure("increments: {files: in/*.csv, table: item, output: out/changes.csv}");
    Notice notice = site.write("in/a.csv", 1, "id,name|1,a");
    site.write("out/changes.csv/in-the-way", 0, "");
    assertThat(site.send(notice).status()).isEqualTo(FAILED);
    assertThat(items()).containsExactly("1,a");

    site.remove("out/changes.csv/in-the-way");
    Files.delete(folder.resolve("out/changes.csv"));
    assertThat(site.send(notice).status()).isEqualTo(SKIPPED);
    assertThat(folder.resolve("out/changes.csv")).content().contains("1,a");
    assertThat(folder.resolve("out").toFile().list()).containsExactly("changes.csv");
  }

  @Test
  void letsNoFileReachTheLedgerOrATableOutsideItsDelivery() {
    site.configure("any: {files: 'in/{table}.csv', tables: [item, 'land*']}");
    site.send(site.write("in/item.csv", 1, "id,name|1,a"));
    assertThat(site.send(site.write("in/LANDFALL_ledger.csv", 2, "status|x")).message())
        .contains("which is the ledger");
    assertThat(site.send(site.write("in/landfall_ledger_item_873728e2.csv", 2, "id|1")).message())
        .contains("which is the ledger");
    site.write("in/visit.csv", 3, "id,name|1,a");
    assertThat(files(site.schedule(), REFUSED)).containsExactly("visit.csv");
    assertThat(site.schedule()).noneMatch(Outcome::isFailure);
    assertThat(visits()).isEmpty();
  }

  @Test
  void refusesARequestForAFileOutsideTheDelivery() {
    site.write("log/a.csv", 1, "id,name|1,a");
    for (String name : List.of("log/a.csv", "in/../log/a.csv")) {
      Request request = new Request(List.of("increments"), site.location(name), false, true);
      assertThatThrownBy(() -> site.send(request))
          .isInstanceOf(Refusal.class)
          .hasMessageContaining("is not a file of the delivery increments");
    }
  }

  @Test
  void leavesALedgerOfANewerFormatAlone() {
    site.send(site.write("in/a.csv", 1, "id,name|1,a"));
    site.execute("UPDATE landfall_ledger SET format_version = 99");
    Outcome outcome = site.send(site.write("in/b.csv", 2, "id,name|2,b"));
    assertThat(outcome.status()).isEqualTo(FAILED);
    assertThat(outcome.message()).contains("format 99", "Upgrade Landfall");
    assertThat(items()).containsExactly("1,a");
  }
}
