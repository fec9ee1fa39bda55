package io.landfall.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.landfall.testing.Application;
import io.landfall.testing.Command;
import io.landfall.testing.LambdaRuntime;
import io.landfall.testing.Site;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What other users of the database, and of the disk, do to a delivery. */
class NeighboursIT extends FunctionScene {
  private static final String WAITING = "wait_event_type = 'Lock'";

  private Site other() {
    return new Site(shop.folder, shop.url + "&ApplicationName=other", Map.of());
  }

  private Connection begin(String sql) throws SQLException {
    Connection connection = DriverManager.getConnection(shop.url);
    connection.setAutoCommit(false);
    execute(connection, sql);
    return connection;
  }

  private static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  @Test
  void aHeldLockIsWaitedForOnlySoLong() throws Exception {
    configure(Shop.SNAPSHOT + ", lock-timeout: 1s");
    String event = shop.land("a.csv", Shop.csv(FILE));
    try (Connection holder = begin("LOCK item IN ROW EXCLUSIVE MODE")) {
      assertThat(fail(event, Duration.ofMinutes(1))).contains("lock-timeout");
      holder.rollback();
    }
    succeed(event);
    assertDelivered();
  }

  @Test
  void aMergeYieldsToAnApplicationThatWouldDeadlockWithIt() throws Exception {
    String event = shop.land("a.csv", Shop.csv(FILE));
    try (Connection rival = begin("SELECT FROM item WHERE id = 1 FOR UPDATE")) {
      CompletableFuture<LambdaRuntime.Reply> reply = function().send(event, Duration.ofMinutes(1));
      shop.awaitSession(WAITING, true);
      execute(rival, "LOCK item IN ROW EXCLUSIVE MODE");
      rival.commit();
      succeeded(reply.join());
    }
    assertDelivered();
  }

  @Test
  void aFrozenFunctionLosesItsLocksAfterTheDeadline() throws Exception {
    String event = shop.land("a.csv", Shop.csv(FILE));
    String process = String.valueOf(function().process().pid());
    database.trap(
        1,
        Relay.Traffic::committing,
        () -> {
          try {
            new ProcessBuilder("sh", "-c", "kill -STOP " + process).start().onExit().join();
          } catch (IOException error) {
            throw new UncheckedIOException(error);
          }
          return Relay.Verdict.STALL;
        });
    CompletableFuture<LambdaRuntime.Reply> reply = function().send(event, Duration.ofSeconds(5));
    Application.await(() -> database.sprung() > 0 || reply.isDone());
    assertThat(reply).isNotDone();
    begin("SET lock_timeout = '30s'; LOCK item").close();
    shop.assertHolds("item", before);
    shop.assertIntact();
  }

  /** Makes the merge's own statement last for minutes. */
  private void slowDown() {
    shop.site.execute(
        "ALTER TABLE item ADD CONSTRAINT slow CHECK (pg_sleep(300) IS NULL) NOT VALID");
  }

  @Test
  void theDeadlineFreesTheTableDuringALongStatement() throws Exception {
    String event = shop.land("a.csv", Shop.csv(FILE));
    slowDown();
    assertThat(fail(event, Duration.ofSeconds(3))).contains("time limit");
    shop.site.execute("ALTER TABLE item DROP CONSTRAINT slow");
    succeed(event);
    assertDelivered();
  }

  @Test
  void aKillFreesTheTableDuringALongStatement() throws Exception {
    Files.write(shop.folder.resolve("item.csv"), Shop.csv(FILE));
    slowDown();
    Command command = shop.start("merge", "item.csv", "--db", shop.url);
    shop.awaitSession("wait_event = 'PgSleep'", true);
    command.process().destroyForcibly().waitFor();
    shop.awaitSession("true", false);
    shop.assertHolds("item", before);
    shop.assertIntact();
  }

  @Test
  void warmInvocationsShareOneConnection() throws Exception {
    String query =
        "SELECT pid FROM pg_stat_activity WHERE datname = current_database()"
            + " AND application_name = 'landfall' AND state = 'idle' AND query <> 'ROLLBACK'";
    String event = shop.land("a.csv", Shop.csv(FILE));
    succeed(event);
    List<String> first = shop.site.rows(query);
    succeed(event);
    succeed(event);
    assertThat(shop.site.rows(query)).hasSize(1).isSubsetOf(first);
  }

  @Test
  void aTableAlteredBetweenWarmInvocationsIsSeenAnew() throws Exception {
    configure("table: item, disable-triggers: true");
    succeed(shop.land("a.csv", "id,name,edition\n1,one,2\n".getBytes(UTF_8)));
    shop.site.execute(
        "ALTER TABLE item ADD colour text, ALTER edition TYPE numeric(9, 2), DROP name",
        "ALTER TABLE item DISABLE TRIGGER usual");
    succeed(shop.land("b.csv", "id,name,edition,colour\n1,one,2.25,red\n".getBytes(UTF_8)));
    assertThat(shop.site.rows("SELECT * FROM item WHERE id = 1")).containsExactly("1,2.25,red");
    assertThat(shop.site.rows("SELECT tgenabled FROM pg_trigger WHERE tgname = 'usual'"))
        .containsExactly("D");
    shop.site.execute("DROP TABLE item", "CREATE TABLE item (colour text PRIMARY KEY, id date)");
    succeed(shop.land("c.csv", "id,colour\n2024-02-29,red\n".getBytes(UTF_8)));
    assertThat(shop.site.rows("SELECT * FROM item")).containsExactly("red,2024-02-29");
  }

  /** The file changes both rows, so the merge must come after the writer. */
  @Test
  void aWriteThatCommitsWhileTheMergeWaitsIsCompared() throws Exception {
    String event = shop.land("a.csv", Shop.csv(FILE));
    try (Connection writer =
        begin("UPDATE item SET name = 'x' WHERE id = 610; DELETE FROM item WHERE id = 620")) {
      CompletableFuture<LambdaRuntime.Reply> reply = function().send(event, Duration.ofMinutes(1));
      shop.awaitSession(WAITING, true);
      execute(writer, "DELETE FROM audit");
      writer.commit();
      succeeded(reply.join());
    }
    assertDelivered();
  }

  @Test
  void anApplicationThatKeepsWritingLosesNothing() throws Exception {
    configure("table: item, disable-triggers: true");
    shop.site.execute("ALTER TABLE item ADD views integer NOT NULL DEFAULT 0");
    String event = shop.land("a.csv", Shop.csv(FILE));
    int writes = 0;
    try (Site application = other()) {
      CompletableFuture<LambdaRuntime.Reply> reply = function().send(event, Duration.ofMinutes(1));
      for (; !reply.isDone(); writes++) {
        application.execute("UPDATE item SET views = views + 1 WHERE id = 610");
      }
      succeeded(reply.join());
    }
    assertThat(shop.site.rows("SELECT edition, views FROM item WHERE id = 610"))
        .containsExactly("2," + writes);
    assertThat(shop.site.rows("SELECT count(*) FROM audit")).containsExactly("" + writes);
    assertThat(new HashSet<>(shop.rows("item")).containsAll(FILE)).isTrue();
  }

  /** Gives the temporary folder 32 KB: as a file system of its own, or else for each file. */
  private List<String> cramped(String executable) throws Exception {
    String mount = "mount -t tmpfs -o size=32k tmpfs \"$0\"";
    String probe = "unshare -rm sh -c '" + mount + "' \"$0\"";
    boolean mountable =
        new ProcessBuilder("sh", "-c", probe, shop.temporary.toString()).start().waitFor() == 0;
    List<String> words = new ArrayList<>(mountable ? List.of("unshare", "-rm") : List.of());
    String limit = mountable ? mount : "trap '' XFSZ && ulimit -f 64";
    words.addAll(List.of("sh", "-c", limit + " && exec \"$@\"", shop.temporary.toString()));
    words.addAll(shop.launcher(executable));
    return words;
  }

  @Test
  void aFullDiskOnlyCostsTheShortcut() throws Exception {
    start(cramped(bootstrap));
    succeed(shop.land("a.csv", Shop.csv(FILE)));
    assertDelivered();
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "parquet"})
  void aFullDiskStopsAMergeThatOwesAnOutput(String format) throws Exception {
    String output = shop.bucket + "/out/changes." + format;
    configure(Shop.SNAPSHOT + ", output: '" + output + "'");
    String event = shop.land("a.csv", Shop.csv(FILE));
    Command command =
        new Command(cramped(Command.executable()), shop.folder, shop.environment, "run");
    assertThat(command.end().err()).containsAnyOf("No space left", "too large").contains(output);
    shop.assertHolds("item", before);
    shop.assertTidy();
    succeed(event);
    assertDelivered(output);
  }
}
