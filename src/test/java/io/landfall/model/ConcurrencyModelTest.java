package io.landfall.model;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.landfall.conformance.PostgresTarget;
import io.landfall.conformance.TestTarget;
import io.landfall.conformance.Workbench;
import io.landfall.database.mysql.MySqlTarget;
import io.landfall.failure.Refusal;
import io.landfall.merge.Merger;
import io.landfall.merge.Workload;
import io.landfall.merge.dialect.Dialect;
import io.landfall.merge.run.Counts;
import io.landfall.merge.run.Progress;
import io.landfall.merge.run.Shortcuts;
import io.landfall.model.Race.Row;
import io.landfall.model.RacingClient.Committed;
import io.landfall.model.RowHistory.Change;
import io.landfall.storage.LocalStorage;
import io.landfall.testing.Application;
import io.landfall.testing.WatchedConnection;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Races random merges with random transactions of an application. */
class ConcurrencyModelTest {
  private record Written(long inserted, long updated, long deleted) {
    Written and(Change change) {
      return new Written(
          inserted + (change == Change.INSERT ? 1 : 0),
          updated + (change == Change.UPDATE ? 1 : 0),
          deleted + (change == Change.DELETE ? 1 : 0));
    }
  }

  private final Set<Race.Schema> created = new HashSet<>();
  private final Map<Shortcuts, Merger> mergers = new EnumMap<>(Shortcuts.class);
  @TempDir Path folder;
  private Seeds seeds;
  private Engine engine;
  private Workbench db;
  private Application observer;
  private List<Application> applications;
  private Interleaving interleaving;

  private void connect(TestTarget target, int cases) throws SQLException {
    seeds = new Seeds(cases);
    db = new Workbench(target, folder, Shortcuts.NEVER);
    engine = Engine.of(db);
    observer = new Application(db.url());
    applications = Stream.generate(() -> new Application(db.url())).limit(3).toList();
    interleaving = new Interleaving(observer);
    observer.run("CREATE TABLE written (id int, operation text)");
  }

  private void connectToPostgres() throws SQLException {
    connect(new PostgresTarget(), 150);
    observer.run(
        """
        CREATE FUNCTION audit() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
          INSERT INTO written SELECT coalesce(NEW.id, OLD.id), TG_OP
          WHERE current_setting('application_name') <> 'application';
          RETURN NULL;
        END $$""");
  }

  @AfterEach
  void disconnect() {
    applications.forEach(Application::close);
    observer.close();
    mergers.values().forEach(Merger::close);
    db.close();
  }

  @Test
  void eachRowEndsAsIfOneHadComeAfterTheOther() throws SQLException {
    connectToPostgres();
    seeds.check("races", this::check);
    seeds.assertShare("merged", 60);
    seeds.assertShare("refused", 3);
    seeds.assertShare("differences only", 20);
    seeds.assertShare("direct load", 2);
    seeds.assertShare("a client waited", 3);
    seeds.assertShare("a client changed what was to be done", 20);
  }

  @Test
  void withFilesOfChangesAndInOnePass() throws SQLException {
    connectToPostgres();
    seeds.check("feed races", seed -> run(new RaceGenerator(seed, engine).feedRace()));
    seeds.assertShare("merged", 60);
    seeds.assertShare("a client waited", 3);
    seeds.assertShare("the merge waited", 3);
    seeds.assertShare("a client changed what was to be done", 20);
    if (db.has(Dialect.Capability.COUNTING_MERGE)) {
      seeds.assertShare("one pass", 40);
    }
  }

  @Test
  @EnabledIfEnvironmentVariable(named = MySqlTarget.VARIABLE, matches = ".+")
  void onMySql() throws SQLException {
    connect(new MySqlTarget(), 20);
    seeds.check("races", this::check);
    seeds.assertShare("merged", 60);
    seeds.assertShare("a client waited", 1);
    seeds.assertShare("a client changed what was to be done", 10);
  }

  private void check(long seed) {
    run(new RaceGenerator(seed, engine).race(db.has(Dialect.Capability.MERGE)));
  }

  private void run(Race race) {
    if (created.add(race.schema())) {
      observer.run(race.schema().create());
    }
    observer.run(race.fill());
    try {
      check(race);
    } catch (AssertionError | RuntimeException failure) {
      List<String> sent = interleaving.statements();
      throw new AssertionError(
          IntStream.range(0, sent.size())
              .mapToObj(i -> "%d: %.150s".formatted(i, sent.get(i).replaceAll("\\s+", " ")))
              .collect(joining("\n", failure.getMessage() + "\n" + race + "\n", "")),
          failure);
    }
  }

  private void check(Race race) {
    List<RacingClient> clients = new ArrayList<>();
    for (List<Race.Transaction> script : race.clients()) {
      clients.add(
          new RacingClient(applications.get(clients.size()), observer, race.schema(), script));
    }
    Workload workload =
        Workload.of(
            List.of(db.load(race.schema().table(), db.file("t.csv", race.csv()), race.options())));
    Merger merger = mergers.computeIfAbsent(race.shortcuts(), this::merger);
    Counts counts = null;
    try {
      counts =
          interleaving
              .run(clients, () -> merger.run(workload, Workbench.LIVE).get(0).counts())
              .join();
    } catch (CompletionException failure) {
      assertThat(failure.getCause()).isInstanceOf(Refusal.class);
    }
    List<RowHistory> histories = histories(race, clients);
    if (counts == null) {
      checkRefusal(race, histories);
    } else {
      checkMerge(race, histories, counts);
    }
    checkWaits(race, histories, clients);
    noteCoverage(race, histories);
  }

  private Merger merger(Shortcuts shortcuts) {
    return new Merger(
        WatchedConnection.connector(
            db.connector(),
            (sql, process) -> {
              // MySQL needs many statements that no client could feel.
              if (engine == Engine.POSTGRESQL || sql.contains("`t") || sql.equals("COMMIT")) {
                interleaving.before(sql, process);
              }
            }),
        new LocalStorage(),
        Progress.SILENT,
        shortcuts);
  }

  private List<RowHistory> histories(Race race, List<RacingClient> clients) {
    Map<Integer, Row> rows = new HashMap<>();
    for (String line :
        observer.run(
            "SELECT id, price, region, visits, (SELECT count(*) FROM %s WHERE parent = id) FROM %s"
                .formatted(race.schema().child(), race.schema().table()))) {
      int[] cells = Arrays.stream(line.split("\\|", -1)).mapToInt(Integer::parseInt).toArray();
      Row twin = rows.put(cells[0], new Row(cells[1], cells[2], cells[3], cells[4]));
      assertThat(twin).as("a second row with the key %d", cells[0]).isNull();
    }
    List<Committed> committed =
        clients.stream().flatMap(each -> each.committed().stream()).toList();
    return IntStream.range(0, Race.KEYS)
        .mapToObj(key -> new RowHistory(race, key, committed, rows.get(key)))
        .toList();
  }

  private void checkRefusal(Race race, List<RowHistory> histories) {
    assertThat(histories).allMatch(RowHistory::isUntouchedByMerge, "untouched");
    assertThat(
            intending(histories, Change.FORBIDDEN) > 0
                || intending(histories, Change.DELETE) > race.maxDelete())
        .as("a reason for the refusal")
        .isTrue();
    seeds.note("refused");
  }

  private void checkMerge(Race race, List<RowHistory> histories, Counts counts) {
    boolean audited = race.schema().audited() && !race.disableTriggers();
    List<String> audit = observer.run("SELECT id, operation FROM written");
    Set<Written> possible = Set.of(new Written(0, 0, 0));
    for (int key = 0; key < Race.KEYS; key++) {
      Set<Change> changes = histories.get(key).explanations();
      assertThat(changes).as("an order that explains %s", histories.get(key)).isNotEmpty();
      if (audited) {
        Change fired = fired(audit, key);
        assertThat(changes).as("the trigger for %s", histories.get(key)).contains(fired);
        changes = Set.of(fired);
      }
      Set<Written> sums = new HashSet<>();
      for (Change change : changes) {
        possible.forEach(sum -> sums.add(sum.and(change)));
      }
      possible = sums;
    }
    assertThat(new Written(counts.inserted(), counts.updated(), counts.deleted())).isIn(possible);
    assertThat(counts.inserted() + counts.updated() + counts.unchanged() + counts.skipped())
        .as("the file's rows in %s", counts)
        .isEqualTo(race.file().size());
    assertThat(counts.deleted()).isLessThanOrEqualTo(race.maxDelete());
    if (!audited) {
      assertThat(audit).isEmpty();
    }
    seeds.note("merged");
  }

  private static Change fired(List<String> audit, int key) {
    List<String> own = audit.stream().filter(line -> line.startsWith(key + "|")).toList();
    assertThat(own).as("the triggers for one row").hasSizeLessThan(2);
    return own.isEmpty() ? Change.NONE : Change.valueOf(own.get(0).replaceFirst(".*\\|", ""));
  }

  /** Only rows that change are locked, unless nothing but a table lock can keep the rules. */
  private void checkWaits(Race race, List<RowHistory> histories, List<RacingClient> clients) {
    boolean mayLockTable =
        race.disableTriggers()
            || (!race.schema().enforced()
                && (engine != Engine.POSTGRESQL || intending(histories, Change.INSERT) > 0));
    List<Race.Write> waited = clients.stream().flatMap(each -> each.waited().stream()).toList();
    for (Race.Write write : mayLockTable ? List.<Race.Write>of() : waited) {
      assertThat(histories.get(write.key()).intentions())
          .as("a change for which %s had to wait", write)
          .isNotEqualTo(Collections.singleton(Change.NONE));
    }
    if (!waited.isEmpty()) {
      seeds.note("a client waited");
    }
  }

  private static long intending(List<RowHistory> histories, Change change) {
    return histories.stream().filter(each -> each.intentions().contains(change)).count();
  }

  private void noteCoverage(Race race, List<RowHistory> histories) {
    if (interleaving.mergeWaited()) {
      seeds.note("the merge waited");
    }
    if (histories.stream().anyMatch(each -> each.intentions().size() > 1)) {
      seeds.note("a client changed what was to be done");
    }
    if (interleaving.statements().stream().anyMatch(sql -> sql.contains("merge_action()"))) {
      seeds.note("one pass");
    }
    List<String> copies =
        interleaving.statements().stream()
            .filter(sql -> sql.startsWith("COPY") && sql.contains(race.schema().table()))
            .toList();
    if (!copies.isEmpty()) {
      seeds.note(copies.get(0).contains("STDIN") ? "direct load" : "differences only");
    }
  }

  /** A key appears before a MERGE of new rows; a skipped row turns up; a changed row goes. */
  @ParameterizedTest
  @ValueSource(longs = {1651, 239, 2289})
  void racesThatTheQuickRunIsTooShortFor(long seed) throws SQLException {
    connectToPostgres();
    check(seed);
  }
}
