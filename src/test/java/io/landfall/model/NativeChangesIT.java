package io.landfall.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.landfall.conformance.PostgresTarget;
import io.landfall.conformance.SqliteTarget;
import io.landfall.conformance.TestTarget;
import io.landfall.conformance.Workbench;
import io.landfall.merge.run.Shortcuts;
import io.landfall.testing.Command;
import io.landfall.testing.Site;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Has the native command line's schedule apply PostgreSQL's own stream, and random ones. */
class NativeChangesIT extends LogicalDecodingTest {

  @Override
  void deliver(Workbench db, Path folder, List<String> texts, List<Integer> arrivals)
      throws IOException, InterruptedException {
    try (Site site = new Site(folder, db.url(), Map.of())) {
      site.configure("feed: {files: in/*, table: t, feed: debezium, sequence: lsn}");
      for (int file : arrivals) {
        site.write("in/" + file + ".json", file, texts.get(file).getBytes(UTF_8));
        runEarly(site);
      }
      run(site).succeeded();
    }
  }

  @Test
  void randomStreamsEndAsIfAppliedInOrder(@TempDir Path folder) {
    Seeds seeds = new Seeds(40);
    seeds.check(
        "change streams, natively",
        seed -> {
          TestTarget target = seed % 2 == 0 ? new SqliteTarget(folder) : new PostgresTarget();
          try (Workbench db = new Workbench(target, folder, Shortcuts.NEVER);
              Site site = new Site(folder.resolve("site" + seed), db.url(), Map.of())) {
            ChangeStream stream = ChangeStream.of(seed);
            Random random = Seeds.random(-seed);
            ChangeStreamModelTest.prepare(db, site, stream);
            for (int file : ChangeStreamModelTest.arrivals(stream, random)) {
              ChangeStreamModelTest.write(site, stream, file);
              if (random.nextInt(100) < 75) {
                runEarly(site);
              }
            }
            run(site).succeeded();
            ChangeStreamModelTest.compare(db, "t", stream, seeds);
          }
        });
  }

  /** The file with a value that a change needs may not have come yet. */
  private static void runEarly(Site site) throws IOException, InterruptedException {
    Command.Ending ending = run(site);
    if (ending.exit() != 0) {
      assertThat(ending.out() + ending.err()).contains(ChangeStreamModelTest.AWAITS_VALUE);
    }
  }

  private static Command.Ending run(Site site) throws IOException, InterruptedException {
    return new Command(
            List.of(Command.executable()), Path.of(site.location("")), site.environment(), "run")
        .end();
  }
}
