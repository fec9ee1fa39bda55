package io.landfall.faults;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.landfall.conformance.PostgresTarget;
import io.landfall.conformance.Workbench;
import io.landfall.delivery.Load;
import io.landfall.event.Event;
import io.landfall.failure.Refusal;
import io.landfall.failure.TransientFault;
import io.landfall.faults.Relay.Verdict;
import io.landfall.ledger.Outcome;
import io.landfall.merge.Merger;
import io.landfall.merge.Workload;
import io.landfall.merge.run.Progress;
import io.landfall.merge.run.RunSettings;
import io.landfall.merge.run.Shortcuts;
import io.landfall.storage.LocalStorage;
import io.landfall.storage.StoredFile;
import io.landfall.testing.Application;
import io.landfall.testing.Site;
import io.landfall.testing.SlowDownload;
import io.landfall.testing.WatchedConnection;
import io.landfall.testing.WatchedConnection.Watcher;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Landfall as the guest of an application, on PostgreSQL. The application acts while Landfall is
 * held still, so a lock in its way would never go, and its lock timeout fails the test.
 */
class LiveTableTest {
  /** Enough that the file is not read in one piece. */
  private static final int MANY = 20_000;

  private static final int FEW = 30;
  private static final RunSettings PATIENT = new RunSettings(false, Duration.ofMinutes(1), null);
  private static final Watcher NOBODY = (sql, process) -> {};

  private Workbench db;
  private Application application;
  private Application other;
  private String url;
  private Shortcuts shortcuts = Shortcuts.WHEN_POSSIBLE;

  @BeforeEach
  void connect(@TempDir Path folder) throws SQLException {
    db = new Workbench(new PostgresTarget(), folder, Shortcuts.NEVER);
    url = db.url();
    application = new Application(url);
    other = new Application(url);
    application.run("SET lock_timeout = '10s'");
    other.run("SET lock_timeout = '10s'");
  }

  @AfterEach
  void disconnect() {
    application.close();
    other.close();
    db.close();
  }

  private void create(String constraint, int rows) {
    application.run(
        """
        CREATE TABLE t (id int NOT NULL %s, name text, price numeric(9, 2), visits int DEFAULT 0);
        INSERT INTO t SELECT n, repeat('x', 40), 1 FROM generate_series(1, %d) n"""
            .formatted(constraint, rows));
  }

  /** Lacks row 1, changes the rows with an even key, and adds one. */
  private StoredFile file(int rows) {
    return db.file(
        "t.csv",
        IntStream.rangeClosed(2, rows + 1)
            .mapToObj(id -> id + "," + "x".repeat(40) + (id % 2 == 0 ? ",2.25\n" : ",1\n"))
            .collect(joining("", "id,name,price\n", "")));
  }

  private Load load(StoredFile file, String... options) {
    List<String> all = new ArrayList<>(List.of("key=id", Workbench.SYNC));
    all.addAll(List.of(options));
    return db.load("t", file, all.toArray(String[]::new));
  }

  private String merge(Load load, RunSettings settings, Watcher watcher) {
    try (Merger merger =
        new Merger(
            WatchedConnection.connector(Workbench.connector(url), watcher),
            new LocalStorage(),
            Progress.SILENT,
            shortcuts)) {
      return Workbench.counts(merger.run(Workload.of(List.of(load)), settings).get(0));
    }
  }

  private static String counts(int rows) {
    return "+1 ~" + rows / 2 + " -1";
  }

  private boolean isLocked(int id) {
    String row = "SELECT id FROM t WHERE id = " + id;
    return !other.run(row + " FOR UPDATE SKIP LOCKED").equals(other.run(row));
  }

  @ParameterizedTest
  @CsvSource({
    "PRIMARY KEY, WHEN_POSSIBLE, apply=statements",
    "PRIMARY KEY, NEVER, disable-triggers",
    "'', WHEN_POSSIBLE, disable-triggers",
    "'', NEVER, schema-drift"
  })
  void aStalledDownloadHoldsUpNoWriter(String constraint, Shortcuts chosen, String option) {
    shortcuts = chosen;
    create(constraint, MANY);
    db.sql("CREATE TABLE fired (name text)");
    db.sql(db.target().auditTrigger("audit", "t").toArray(String[]::new));
    application.run("CREATE INDEX ON t (id)");
    StoredFile file =
        SlowDownload.of(file(MANY), () -> application.run("UPDATE t SET visits = 1 WHERE id < 4"));
    assertThat(merge(load(file, option), PATIENT, NOBODY)).isEqualTo(counts(MANY));
    assertThat(application.run("SELECT id, price FROM t WHERE visits = 1 ORDER BY id"))
        .containsExactly("2|2.25", "3|1.00");
  }

  @Test
  void aStalledDownloadIntoAnEmptyTableHoldsUpNoInsertOfADeliveredKey() {
    create("PRIMARY KEY", 0);
    StoredFile file =
        SlowDownload.of(file(MANY), () -> application.run("INSERT INTO t VALUES (2, 'y', 0, 1)"));
    assertThat(merge(load(file), PATIENT, NOBODY)).isEqualTo("+" + (MANY - 1) + " ~1 -0");
    assertThat(application.run("SELECT id, price FROM t WHERE visits = 1"))
        .containsExactly("2|2.25");
  }

  @ParameterizedTest
  @EnumSource(names = {"NEVER", "WHEN_POSSIBLE"})
  void theApplicationCanAlterItsTableDuringTheDownload(Shortcuts chosen) {
    shortcuts = chosen;
    create("PRIMARY KEY", MANY);
    StoredFile file =
        SlowDownload.of(
            file(MANY), () -> application.run("ALTER TABLE t DROP name, ADD colour text"));
    assertThat(merge(load(file), PATIENT, NOBODY)).isEqualTo(counts(MANY));
    assertThat(application.run("SELECT * FROM t WHERE id = 2")).containsExactly("2|2.25|0|null");
  }

  @ParameterizedTest
  @EnumSource(names = {"NEVER", "WHEN_POSSIBLE"})
  void aColumnThatIsNarrowedDuringTheDownloadRoundsNothing(Shortcuts chosen) {
    shortcuts = chosen;
    create("PRIMARY KEY", MANY);
    StoredFile file =
        SlowDownload.of(
            file(MANY), () -> application.run("ALTER TABLE t ALTER price TYPE numeric(9, 1)"));
    assertThatThrownBy(() -> merge(load(file), PATIENT, NOBODY))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("2.25");
    assertThat(application.run("SELECT DISTINCT price FROM t")).containsExactly("1.0");
  }

  @ParameterizedTest
  @CsvSource({
    "NEVER, apply=merge",
    "NEVER, apply=statements",
    "WHEN_POSSIBLE, apply=merge",
    "WHEN_POSSIBLE, max-delete=1"
  })
  void aWriterWhoseRowsDoNotChangeNeverWaits(Shortcuts chosen, String option) {
    shortcuts = chosen;
    create("PRIMARY KEY", FEW);
    AtomicInteger writes = new AtomicInteger();
    AtomicBoolean othersWereLocked = new AtomicBoolean();
    Watcher writer =
        (sql, process) -> {
          othersWereLocked.compareAndSet(false, isLocked(2));
          application.run("UPDATE t SET visits = visits + 1 WHERE id = 3");
          application.run("INSERT INTO t VALUES (%d)".formatted(-writes.incrementAndGet()));
        };
    Load load = load(file(FEW), option, "delete-filter=Target.id > 0");
    assertThat(merge(load, PATIENT, writer)).isEqualTo(counts(FEW));
    assertThat(othersWereLocked).isTrue();
    assertThat(application.run("SELECT visits FROM t WHERE id = 3")).containsExactly("" + writes);
  }

  @Test
  void anOpenTransactionOnAnotherRowHoldsUpNoMerge() {
    create("PRIMARY KEY", FEW);
    application.run("BEGIN; UPDATE t SET visits = 1 WHERE id = 3");
    assertThat(merge(load(file(FEW)), Workbench.LIVE, NOBODY)).isEqualTo(counts(FEW));
  }

  @ParameterizedTest
  @ValueSource(strings = {"UPDATE t SET visits = 1 WHERE id = 2", "LOCK TABLE t"})
  void aRepeatedEventTakesNoLock(String held) {
    create("PRIMARY KEY", FEW);
    try (Site site = new Site(db.folder(), url, Map.of())) {
      site.configure("prices: {files: in/*.csv, table: t, lock-timeout: 1s}");
      Event event = site.write("in/a.csv", 1, "id,price|2,5|");
      assertThat(site.send(event).status()).isEqualTo(Outcome.Status.APPLIED);
      application.run("BEGIN; " + held);
      assertThat(site.send(event).status()).isEqualTo(Outcome.Status.SKIPPED);
    }
  }

  @Test
  void fourBusyClientsAndAMergeAllSucceed() {
    create("PRIMARY KEY", MANY);
    Load load = load(file(MANY));
    CompletableFuture<String> counts =
        CompletableFuture.supplyAsync(() -> merge(load, PATIENT, NOBODY), LiveTableTest::start);
    List<CompletableFuture<Integer>> clients =
        IntStream.range(0, 4)
            .mapToObj(
                seed ->
                    CompletableFuture.supplyAsync(() -> visit(seed, counts), LiveTableTest::start))
            .toList();
    int visits = clients.stream().mapToInt(CompletableFuture::join).sum();
    assertThat(counts.join()).isEqualTo(counts(MANY));
    assertThat(application.run("SELECT sum(visits), count(*) FILTER (WHERE price > 2) FROM t"))
        .containsExactly(visits + "|" + MANY / 2);
  }

  private int visit(int seed, CompletableFuture<?> until) {
    Random random = new Random(seed);
    int visits = 0;
    try (Application client = new Application(url)) {
      for (; !until.isDone(); visits++) {
        int id = 2 + random.nextInt(MANY - 1);
        client.run("BEGIN; SELECT FROM t WHERE id = %d FOR UPDATE".formatted(id));
        client.run("UPDATE t SET visits = visits + 1 WHERE id = %d; COMMIT".formatted(id));
      }
    }
    return visits;
  }

  private static void start(Runnable task) {
    new Thread(task).start();
  }

  /**
   * The application holds one row that the merge writes, and asks for another as soon as the merge
   * has that. Where it is the first to wait, the server would pick it as the victim.
   */
  @ParameterizedTest
  @CsvSource({
    "2, 1, true",
    "1, 2, true",
    "2, 30, true",
    "30, 2, false",
    "31, 2, false",
    "31, 1, true"
  })
  void inADeadlockLandfallYields(int held, int wanted, boolean superuser) {
    create("PRIMARY KEY", FEW);
    if (!superuser) {
      String login = "guest_" + UUID.randomUUID().toString().replace("-", "");
      application.run(
          "CREATE ROLE %1$s LOGIN PASSWORD 'guest'; GRANT SELECT, INSERT, UPDATE, DELETE ON t TO %1$s"
              .formatted(login));
      url += "&user=" + login + "&password=guest";
    }
    application.run(
        "BEGIN; INSERT INTO t VALUES (%d) ON CONFLICT (id) DO UPDATE SET visits = 1"
            .formatted(held));
    String rest = "UPDATE t SET visits = 1 WHERE id = %d; COMMIT".formatted(wanted);
    AtomicReference<CompletableFuture<?>> sent = new AtomicReference<>();
    AtomicInteger merging = new AtomicInteger();
    Watcher rival =
        (sql, process) -> {
          synchronized (sent) {
            merging.set(process);
            if (sent.get() == null && (isLocked(wanted) || sql.startsWith("ROLLBACK"))) {
              sent.set(application.send(rest));
              other.seesWaiting(application, sent.get());
            }
          }
        };
    Load load = load(file(FEW), "apply=statements");
    CompletableFuture<String> counts =
        CompletableFuture.supplyAsync(() -> merge(load, PATIENT, rival));
    Application.await(
        () -> {
          synchronized (sent) {
            if (sent.get() == null && (counts.isDone() || other.seesWaiting(merging.get()))) {
              sent.set(application.send(rest));
            }
            return sent.get() != null;
          }
        });
    sent.get().join();
    assertThat(counts.join()).isEqualTo(held > FEW ? "+0 ~16 -1" : counts(FEW));
    assertThat(application.run("SELECT id FROM t WHERE visits = 1"))
        .containsExactlyInAnyOrderElementsOf(
            IntStream.of(held, wanted)
                .filter(id -> id > 1 && id <= FEW)
                .mapToObj(id -> "" + id)
                .toList());
  }

  @ParameterizedTest
  @CsvSource({"'', apply=statements", "PRIMARY KEY, disable-triggers", "PRIMARY KEY, schema-drift"})
  void aTableLockStepsBackForTheWritersBehindIt(String constraint, String option) {
    create(constraint, FEW);
    db.sql("CREATE TABLE fired (name text)");
    db.sql(db.target().auditTrigger("audit", "t").toArray(String[]::new));
    if (option.equals("schema-drift")) {
      application.run("ALTER TABLE t DROP name");
    }
    application.run("BEGIN; UPDATE t SET visits = 1 WHERE id = 3");
    AtomicInteger merging = new AtomicInteger();
    Load load = load(file(FEW), option);
    CompletableFuture<String> counts =
        CompletableFuture.supplyAsync(
            () -> merge(load, PATIENT, (sql, process) -> merging.set(process)));
    Application.await(() -> counts.isDone() || other.seesWaiting(merging.get()));
    other.run("UPDATE t SET visits = 1 WHERE id = 5");
    assertThat(counts).isNotDone();
    application.run("COMMIT");
    assertThat(counts.join()).matches("\\+1 ~(15|29) -1");
    assertThat(application.run("SELECT id FROM t WHERE visits = 1"))
        .containsExactlyInAnyOrder("3", "5");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "PRIMARY KEY"})
  void steppingBackEndsAtTheLockTimeout(String constraint) {
    create(constraint, FEW);
    application.run("BEGIN; UPDATE t SET visits = 1 WHERE id = 2");
    RunSettings impatient = new RunSettings(false, Duration.ofMillis(1500), null);
    assertThatThrownBy(() -> merge(load(file(FEW)), impatient, NOBODY))
        .isInstanceOf(TransientFault.class)
        .hasMessageContaining("--lock-timeout");
    assertThat(other.run("SELECT count(*), max(price) FROM t")).containsExactly(FEW + "|1.00");
  }

  /** To the server, a relay that passes on nothing more is a process that has been frozen. */
  @ParameterizedTest
  @ValueSource(ints = {0, MANY})
  void theServerFreesAFrozenRunsLocksAfterTheDeadline(int rows) throws IOException {
    create("PRIMARY KEY", rows);
    Load load = load(file(MANY));
    try (Relay relay = new Relay(url)) {
      url = relay.lead(url);
      Watcher freezer =
          (sql, process) -> {
            boolean loads = sql.matches("(?s)COPY \\S*\"t\".*STDIN.*");
            if (loads || writesTable(process)) {
              AtomicInteger chunksToPass = new AtomicInteger(loads ? 3 : 0);
              relay.trap(
                  1,
                  traffic -> traffic.fromClient() && chunksToPass.getAndDecrement() <= 0,
                  () -> Verdict.STALL);
            }
          };
      RunSettings limited =
          new RunSettings(false, PATIENT.lockTimeout(), Instant.now().plusSeconds(5));
      assertThatThrownBy(() -> merge(load, limited, freezer)).hasMessageContaining("time limit");
      assertThat(relay.sprung()).isOne();
      application.run("BEGIN; LOCK TABLE t; COMMIT");
      assertThat(application.run("SELECT count(*) FROM t")).containsExactly("" + rows);
    }
  }

  private boolean writesTable(int process) {
    return !other
        .run(
            "SELECT mode FROM pg_locks WHERE relation = 't'::regclass AND mode = 'RowExclusiveLock' AND pid = "
                + process)
        .isEmpty();
  }
}
