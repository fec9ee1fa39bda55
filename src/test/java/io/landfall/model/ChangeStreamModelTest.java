package io.landfall.model;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.landfall.conformance.PostgresTarget;
import io.landfall.conformance.SqliteTarget;
import io.landfall.conformance.TestTarget;
import io.landfall.conformance.Workbench;
import io.landfall.database.mysql.MySqlTarget;
import io.landfall.delivery.Load;
import io.landfall.event.Event;
import io.landfall.failure.TransientFault;
import io.landfall.ledger.Outcome;
import io.landfall.merge.run.Shortcuts;
import io.landfall.model.ChangeStream.Sequence;
import io.landfall.storage.StoredFile;
import io.landfall.testing.Site;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Delivers random change streams late, twice and in batches, and expects them applied in order. */
class ChangeStreamModelTest {
  static final String AWAITS_VALUE = "which the feed did not send";

  @TempDir Path folder;
  private Seeds seeds;

  @Test
  void onSqlite() {
    check(new SqliteTarget(folder), 150);
  }

  @Test
  void throughTheLedger() {
    seeds = new Seeds(60);
    seeds.check("delivered change streams", this::deliver);
  }

  /** A late file meets a value updated in place, a row written and marked, or a missing value. */
  @ParameterizedTest
  @ValueSource(longs = {9076, 9104, 11433, 25147, 28651})
  void deliveriesThatTheQuickRunIsTooShortFor(long seed) throws SQLException {
    seeds = new Seeds(1);
    deliver(seed);
  }

  private void deliver(long seed) throws SQLException {
    try (Workbench db = new Workbench(new SqliteTarget(folder), folder, Shortcuts.NEVER);
        Site site = new Site(folder.resolve("site" + seed), db.url(), Map.of())) {
      deliver(db, site, seed);
    }
  }

  /** Some events come late or twice, and a schedule finds the files whose events were lost. */
  private void deliver(Workbench db, Site site, long seed) {
    ChangeStream stream = ChangeStream.of(seed);
    Random random = Seeds.random(-seed);
    prepare(db, site, stream);
    List<Integer> arrivals = arrivals(stream, random);
    List<Outcome> outcomes = new ArrayList<>();
    for (int file : arrivals) {
      Event event = write(site, stream, file);
      if (random.nextInt(100) < 75) {
        outcomes.addAll(site.dispatch(event, null));
      }
    }
    List<Outcome> repairs = site.schedule();
    outcomes.addAll(repairs);
    try {
      assertThat(outcomes).map(Outcome::status).doesNotContain(Outcome.Status.REFUSED);
      assertThat(repairs).map(Outcome::status).doesNotContain(Outcome.Status.FAILED);
      assertThat(outcomes)
          .filteredOn(outcome -> outcome.status() == Outcome.Status.FAILED)
          .allMatch(outcome -> outcome.message().contains(AWAITS_VALUE));
      compare(db, "t", stream, seeds);
    } catch (AssertionError failure) {
      throw explained(
          failure, stream, outcomes.stream().map(Outcome::message).toList() + " as " + arrivals);
    }
  }

  static void prepare(Workbench db, Site site, ChangeStream stream) {
    db.sql(stream.create("t"));
    site.configure(
        stream.options().entrySet().stream()
            .map(
                each ->
                    (each.getKey().equals("map") ? "%s: {source.seq: seq}" : "%s: '%s'")
                        .formatted(each.getKey(), each.getValue()))
            .collect(joining(", ", "feed: {files: in/*, table: t, ", "}")));
  }

  /** Returns the files in any order, one of them twice. */
  static List<Integer> arrivals(ChangeStream stream, Random random) {
    List<Integer> arrivals =
        new ArrayList<>(IntStream.range(0, stream.files().size()).boxed().toList());
    arrivals.add(random.nextInt(arrivals.size()));
    Collections.shuffle(arrivals, random);
    return arrivals;
  }

  static Event write(Site site, ChangeStream stream, int file) {
    long second =
        Duration.between(Site.EPOCH, ChangeStream.day(file).atStartOfDay(ZoneOffset.UTC))
            .toSeconds();
    return site.write("in/" + stream.fileName(file), second, stream.text(file));
  }

  private static AssertionError explained(Throwable failure, ChangeStream stream, Object arrivals) {
    String files =
        IntStream.range(0, stream.files().size()).mapToObj(stream::text).collect(joining("--\n"));
    return new AssertionError(
        "%s\n%s\n%s\n%s".formatted(failure.getMessage(), stream.options(), arrivals, files),
        failure);
  }

  @Test
  void onPostgres() {
    check(new PostgresTarget(), 25);
  }

  @Test
  @EnabledIfEnvironmentVariable(named = MySqlTarget.VARIABLE, matches = ".+")
  void onMySql() {
    check(new MySqlTarget(), 10);
  }

  private void check(TestTarget target, int cases) {
    seeds = new Seeds(cases);
    seeds.check(
        "change streams",
        seed -> {
          try (Workbench db = new Workbench(target, folder, Shortcuts.WHEN_POSSIBLE)) {
            check(db, seed);
          }
        });
    seeds.assertShare("late", 40);
    seeds.assertShare("history", 30);
  }

  private void check(Workbench db, long seed) {
    ChangeStream stream = ChangeStream.of(seed);
    String table = "t";
    db.sql(stream.create(table));
    List<List<Integer>> batches = batches(stream, Seeds.random(-seed));

    try {
      Set<Integer> waiting = new TreeSet<>();
      for (List<Integer> batch : batches) {
        try {
          db.deliver(load(db, stream, batch));
        } catch (TransientFault early) {
          assertThat(early).hasMessageContaining(AWAITS_VALUE);
          waiting.addAll(batch);
        }
        if (stream.history()) {
          assertVersionsFollowEachOther(db, table);
        }
      }
      waiting.forEach(file -> db.deliver(load(db, stream, List.of(file))));
      compare(db, table, stream, seeds);
    } catch (AssertionError | RuntimeException failure) {
      throw explained(failure, stream, batches);
    }
  }

  private static Load load(Workbench db, ChangeStream stream, List<Integer> batch) {
    String[] options =
        stream.options().entrySet().stream().map(Object::toString).toArray(String[]::new);
    List<StoredFile> files =
        batch.stream()
            .map(
                file ->
                    db.file(
                        stream.fileName(file),
                        stream.text(file),
                        ChangeStream.day(file).atStartOfDay(ZoneOffset.UTC).toInstant()))
            .toList();
    return db.load("t", files.get(0), options).withFiles(files);
  }

  /** Without a sequence, it is the ledger that puts files in order. */
  private List<List<Integer>> batches(ChangeStream stream, Random random) {
    List<Integer> arrivals =
        new ArrayList<>(IntStream.range(0, stream.files().size()).boxed().toList());
    if (stream.sequence() != Sequence.NONE && random.nextInt(100) < 85) {
      arrivals.add(random.nextInt(arrivals.size()));
      Collections.shuffle(arrivals, random);
      seeds.note("late");
    }
    boolean singly =
        (stream.history() && !stream.isTimed()) || arrivals.stream().anyMatch(stream::dropsBody);
    List<List<Integer>> batches = new ArrayList<>();
    for (int from = 0, to; from < arrivals.size(); from = to) {
      to =
          Math.min(
              arrivals.size(), from + (singly || random.nextBoolean() ? 1 : 2 + random.nextInt(2)));
      batches.add(arrivals.subList(from, to).stream().distinct().sorted().toList());
    }
    return batches;
  }

  static void compare(Workbench db, String table, ChangeStream stream, Seeds seeds) {
    ChangeReference reference = new ChangeReference(stream);
    if (!stream.history()) {
      assertThat(db.rows(table, "id", "name", "body", "gone"))
          .containsExactlyInAnyOrderElementsOf(reference.rows());
    } else if (stream.isTimed() || stream.sequence() == Sequence.NONE) {
      assertThat(db.rows(table, "id", "name", "body", "gone", "since", "until", "latest"))
          .containsExactlyInAnyOrderElementsOf(reference.versions());
      seeds.note("history");
    } else {
      // A counter tells no time, so only the present is certain.
      assertThat(db.rows(table, "id", "name", "body", "gone", "latest"))
          .filteredOn(row -> row.endsWith("|true"))
          .containsExactlyInAnyOrderElementsOf(
              reference.rows().stream().map(row -> row + "|true").toList());
    }
  }

  private static void assertVersionsFollowEachOther(Workbench db, String table) {
    String[] before = {"", "", ""};
    for (String row : db.rows(table, "id", "since", "until")) {
      String[] version = row.split("\\|", -1);
      assertThat(version[1]).as(row).isLessThan(version[2]);
      if (version[0].equals(before[0])) {
        assertThat(before[2])
            .as("the end of the version before %s", row)
            .isLessThanOrEqualTo(version[1]);
      }
      before = version;
    }
  }
}
