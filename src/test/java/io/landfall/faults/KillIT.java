package io.landfall.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.landfall.database.mysql.MySqlTarget;
import io.landfall.testing.Command;
import io.landfall.testing.LambdaRuntime;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Kills a merge at seeded random moments. The properties {@code landfall.kills} (for each kind of
 * merge) and {@code landfall.seed} make a longer or another run.
 */
class KillIT {
  private static final int KILLS = Integer.getInteger("landfall.kills", 3);
  private static final long SEED = Long.getLong("landfall.seed", 1);
  private static final List<String> FILE = Shop.edition(2, Shop.ROWS);

  /** The ways that rows take to the table. */
  enum Kind {
    FIRST_LOAD,
    REDELIVERY,
    WITH_OUTPUT,
    APPEND;

    String table() {
      return this == APPEND ? "visit" : "item";
    }
  }

  /** Merges, or is killed after so many nanoseconds of it. Returns how long it ran. */
  private interface Merge {
    long run(long lifetime) throws Exception;
  }

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void theFunctionOnPostgresql(Kind kind) throws Exception {
    killTheFunction(Shop.onPostgresql(folder), kind);
  }

  @ParameterizedTest
  @EnumSource(names = {"FIRST_LOAD", "REDELIVERY", "APPEND"})
  @EnabledIfEnvironmentVariable(named = MySqlTarget.VARIABLE, matches = ".+")
  void theFunctionOnMySql(Kind kind) throws Exception {
    killTheFunction(new Shop(folder, new MySqlTarget().emptyDatabase()), kind);
  }

  private void killTheFunction(Shop shop, Kind kind) throws Exception {
    try (shop) {
      String bootstrap = LambdaRuntime.bootstrap(folder.resolve("task")).get(0);
      String output = kind == Kind.WITH_OUTPUT ? ", output: '" + output(shop) + "'" : "";
      shop.configure(shop.url, kind == Kind.APPEND ? "table: visit" : Shop.SNAPSHOT + output);
      String event = shop.land("a.csv", Shop.csv(FILE));
      kill(
          shop,
          kind,
          true,
          lifetime -> {
            try (LambdaRuntime function =
                new LambdaRuntime(shop.launcher(bootstrap), shop.environment)) {
              LambdaRuntime.Reply reply =
                  function
                      .send(event, Duration.ofMinutes(1))
                      .completeOnTimeout(
                          new LambdaRuntime.Reply(false, ""), lifetime, TimeUnit.NANOSECONDS)
                      .join();
              assertThat(reply.failed()).as(reply.body()).isFalse();
              return function.age().toNanos();
            }
          });
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"REDELIVERY", "APPEND"})
  void theCommandLineOnSqlite(Kind kind) throws Exception {
    try (Shop shop = new Shop(folder, "jdbc:sqlite:" + folder.resolve("shop.db"))) {
      Files.write(folder.resolve("a.csv"), Shop.csv(FILE));
      shop.environment.put("LANDFALL_DB", shop.url);
      String flags = kind == Kind.APPEND ? "" : " --ops insert,update,delete --disable-triggers";
      kill(
          shop,
          kind,
          false,
          lifetime -> {
            long started = System.nanoTime();
            Command command =
                shop.start(("merge a.csv --table " + kind.table() + flags).split(" ", -1));
            if (command.process().waitFor(lifetime, TimeUnit.NANOSECONDS)) {
              command.end().succeeded();
            }
            command.process().destroyForcibly().waitFor();
            return System.nanoTime() - started;
          });
    }
  }

  private static String output(Shop shop) {
    return shop.bucket + "/out/changes.csv";
  }

  private static void kill(Shop shop, Kind kind, boolean ledger, Merge merge) throws Exception {
    int oldRows = kind == Kind.FIRST_LOAD ? 0 : Shop.ROWS;
    shop.reset(oldRows);
    List<String> before = shop.rows(kind.table());
    List<String> after =
        kind == Kind.APPEND
            ? Stream.concat(before.stream(), FILE.stream()).sorted().toList()
            : FILE;
    long span = merge.run(Long.MAX_VALUE);
    SplittableRandom random = new SplittableRandom(SEED + kind.name().hashCode());
    int committed = 0;
    for (int kill = 0; kill < KILLS; kill++) {
      shop.reset(oldRows);
      shop.storage().delete(output(shop));
      // One moment in each equal part of the run, so that a few kills already reach every phase.
      merge.run((long) (span * (kill + random.nextDouble()) / KILLS));
      shop.awaitSession("true", false);
      boolean done = !shop.rows(kind.table()).equals(before);
      shop.assertHolds(kind.table(), done ? after : before);
      shop.assertIntact();
      if (!done) {
        assertThat(shop.storage().find(output(shop), null)).isEmpty();
      }
      if (ledger || !done || kind != Kind.APPEND) {
        long taken = merge.run(Long.MAX_VALUE);
        span = done ? span : taken;
      }
      committed += done ? 1 : 0;
      shop.awaitSession("true", false);
      shop.assertHolds(kind.table(), after);
      if (kind != Kind.APPEND) {
        shop.assertNextIdentityIsFree();
      }
      if (kind == Kind.WITH_OUTPUT) {
        shop.assertTidy(output(shop));
        assertThat(shop.storage().find(output(shop), null).orElseThrow().size())
            .isGreaterThan(100_000);
      } else {
        shop.assertTidy();
      }
    }
    System.out.printf("%s: %d kills, %d of them after the commit%n", kind, KILLS, committed);
  }
}
