package io.landfall.model;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.landfall.conformance.PostgresTarget;
import io.landfall.conformance.Workbench;
import io.landfall.failure.TransientFault;
import io.landfall.merge.run.Shortcuts;
import io.landfall.testing.Application;
import io.landfall.testing.PostgresServer;
import io.landfall.testing.Site;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Copies a table through PostgreSQL's own stream of changes, written as Debezium would write it.
 */
class LogicalDecodingTest {
  private static final Pattern CHANGE =
      Pattern.compile(
          "(\\d+)\\|table public\\.source: (INSERT|UPDATE|DELETE): (?:old-key: (.*) new-tuple: )?(.*)",
          Pattern.DOTALL);
  private static final Pattern CELL =
      Pattern.compile("(\\w+)\\[[a-z ]+]:(?:'([^']*+(?:''[^']*+)*+)'|(\\S+))");
  private static final String COLUMNS =
      "(id int PRIMARY KEY, name text, price numeric(9, 2), body text)";

  @Test
  void aCopyEqualsItsSourceHoweverTheFilesArrive(@TempDir Path folder)
      throws IOException, InterruptedException, SQLException {
    Random random = Seeds.random(1);
    try (EmbeddedPostgres server =
            PostgresServer.onLoopback()
                .setServerConfig("wal_level", "logical")
                .setServerConfig("synchronous_commit", "on")
                .setServerConfig("fsync", "off")
                .start();
        Application source =
            new Application(
                "jdbc:postgresql://127.0.0.1:" + server.getPort() + "/postgres?user=postgres");
        Workbench db = new Workbench(new PostgresTarget(), folder, Shortcuts.WHEN_FASTER)) {
      source.run(
          "CREATE TABLE source "
              + COLUMNS
              + "; ALTER TABLE source ALTER body SET STORAGE EXTERNAL");
      source.run("SELECT pg_create_logical_replication_slot('feed', 'test_decoding')");
      List<String> texts = new ArrayList<>();
      while (texts.size() < 12) {
        for (int transaction = 0; transaction < 15; transaction++) {
          source.run(
              "BEGIN; %s; %s; %s"
                  .formatted(
                      statement(random),
                      statement(random),
                      random.nextInt(8) == 0 ? "ROLLBACK" : "COMMIT"));
        }
        texts.add(
            source
                .run(
                    "SELECT lsn - '0/0', data FROM pg_logical_slot_get_changes('feed', NULL, NULL)")
                .stream()
                .map(LogicalDecodingTest::events)
                .collect(joining()));
      }
      assertThat(String.join("", texts)).contains(ChangeStream.UNSENT, "\"op\":\"d\"");

      db.sql("CREATE TABLE t " + COLUMNS);
      List<Integer> arrivals = new ArrayList<>(List.of(0, 1, 2, 3, 3, 4, 5, 6, 7, 8, 9, 9, 10, 11));
      Collections.shuffle(arrivals, random);
      deliver(db, folder, texts, arrivals);
      assertThat(db.rows("t"))
          .hasSizeGreaterThan(10)
          .containsExactlyInAnyOrderElementsOf(
              source.run("SELECT id, coalesce(name, '∅'), price, body FROM source"));
    }
  }

  void deliver(Workbench db, Path folder, List<String> texts, List<Integer> arrivals)
      throws IOException, InterruptedException {
    IntConsumer deliver =
        file ->
            db.deliver(
                db.load(
                    "t",
                    db.file("t.json", texts.get(file), Site.EPOCH.plusSeconds(file)),
                    "feed=debezium",
                    "sequence=lsn"));
    Set<Integer> waiting = new TreeSet<>();
    for (int file : arrivals) {
      try {
        deliver.accept(file);
      } catch (TransientFault early) {
        assertThat(early).hasMessageContaining("did not send");
        waiting.add(file);
      }
    }
    waiting.forEach(deliver::accept);
  }

  private static String statement(Random random) {
    String body =
        "repeat('%s', %d)".formatted(random.nextInt(1000), random.nextBoolean() ? 1 : 4000);
    List<String> statements =
        List.of(
            "INSERT INTO source SELECT n, 'new', 1, %3$s FROM generate_series(%1$d, %1$d + 3) n ON CONFLICT DO NOTHING",
            "UPDATE source SET price = price + 0.25 WHERE id BETWEEN %1$d AND %1$d + 4",
            "UPDATE source SET name = CASE WHEN %2$d > 9 THEN E'it''s \"%2$d\",\\né' END WHERE id = %1$d",
            "UPDATE source SET body = %3$s WHERE id = %1$d",
            "UPDATE source SET id = %2$d, body = %3$s WHERE id = %1$d AND NOT EXISTS (SELECT FROM source WHERE id = %2$d)",
            "DELETE FROM source WHERE id BETWEEN %1$d AND %1$d + 1");
    return statements
        .get(random.nextInt(statements.size()))
        .formatted(random.nextInt(40), random.nextInt(40), body);
  }

  /** A changed key becomes a delete and an insert. */
  private static String events(String decoded) {
    Matcher change = CHANGE.matcher(decoded);
    if (!change.matches()) {
      assertThat(decoded).matches("\\d+\\|(BEGIN|COMMIT) \\d+");
      return "";
    }
    long lsn = Long.parseLong(change.group(1));
    String oldKey = change.group(3) == null ? "" : event(true, change.group(3), lsn);
    return oldKey + event(change.group(2).equals("DELETE"), change.group(4), lsn);
  }

  private static String event(boolean deletes, String cells, long lsn) {
    ObjectNode event =
        JsonNodeFactory.instance
            .objectNode()
            .put("op", deletes ? "d" : "u")
            .putNull(deletes ? "after" : "before");
    event.putObject("source");
    ObjectNode row = event.putObject(deletes ? "before" : "after").put("lsn", lsn);
    for (Matcher cell = CELL.matcher(cells); cell.find(); ) {
      if (cell.group(2) != null) {
        row.put(cell.group(1), cell.group(2).replace("''", "'"));
      } else {
        switch (cell.group(3)) {
          case "null" -> row.putNull(cell.group(1));
          case "unchanged-toast-datum" -> row.put(cell.group(1), ChangeStream.UNSENT);
          default -> row.put(cell.group(1), new BigDecimal(cell.group(3)));
        }
      }
    }
    return event + "\n";
  }
}
