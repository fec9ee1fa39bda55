package io.landfall.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.landfall.storage.Storages;
import io.landfall.storage.StoredObject;
import io.landfall.testing.CloudEvents;
import io.landfall.testing.Command;
import io.landfall.testing.PostgresServer;
import io.landfall.testing.S3Server;
import io.landfall.testing.Site;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The scene of a fault: a database, a bucket and a temporary folder. Table {@code item} has an
 * identity and triggers, and {@code visit} has no key. A delivery takes either from one edition of
 * its rows to the next.
 */
final class Shop implements AutoCloseable {
  /** Makes a file of about 700 KB, which is enough for both shortcuts. */
  static final int ROWS = 15_000;

  static final String SNAPSHOT =
      "table: item, ops: [insert, update, delete], disable-triggers: true";

  private static final String FILLER = " of the spring catalogue";
  private static final int SHIFT = 500;

  final Path folder;
  final Path temporary;
  final String bucket = S3Server.newBucket();
  final Site site;
  final Map<String, String> environment = new HashMap<>(S3Server.environment());
  final String url;
  private final boolean postgresql;
  private final boolean mysql;
  private final List<String> schema;

  Shop(Path folder, String url) throws IOException {
    this.folder = folder;
    this.url = url;
    postgresql = url.startsWith("jdbc:postgresql:");
    mysql = url.startsWith("jdbc:mysql:");
    temporary = Files.createDirectory(folder.resolve("tmp"));
    site = new Site(folder, postgresql ? url + "&ApplicationName=test" : url, Map.of());
    site.execute(
        "CREATE TABLE visit (id integer, name text, edition integer)",
        "CREATE TABLE audit (id integer)");
    if (postgresql) {
      site.execute(
          """
          CREATE TABLE item (
            id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY, name text NOT NULL, edition integer);
          CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql
            AS 'BEGIN INSERT INTO audit VALUES (1); RETURN NULL; END';
          CREATE TRIGGER usual AFTER UPDATE OR DELETE ON item FOR EACH ROW EXECUTE FUNCTION note();
          CREATE TRIGGER always AFTER INSERT ON item EXECUTE FUNCTION note();
          CREATE TRIGGER never AFTER INSERT ON item EXECUTE FUNCTION note();
          ALTER TABLE item ENABLE ALWAYS TRIGGER always, DISABLE TRIGGER never""");
    } else if (mysql) {
      // Its triggers could not be disabled. MariaDB and MySQL each skip the other's comment.
      site.execute(
          "CREATE TABLE item (id integer AUTO_INCREMENT PRIMARY KEY, name text NOT NULL, edition integer)",
          "SET sql_mode = 'PIPES_AS_CONCAT' /*!80000, cte_max_recursion_depth = 99999 */ /*M!, max_recursive_iterations = 99999 */");
    } else {
      site.execute(
          "CREATE TABLE item (id integer PRIMARY KEY AUTOINCREMENT, name text NOT NULL, edition integer)",
          "CREATE TRIGGER usual AFTER UPDATE ON item BEGIN INSERT INTO audit VALUES (1); END",
          "CREATE TRIGGER other AFTER DELETE ON item BEGIN INSERT INTO audit VALUES (1); END");
    }
    schema = schema();
  }

  static Shop onPostgresql(Path folder) throws IOException {
    return new Shop(folder, PostgresServer.newDatabaseUrl() + "&sslmode=disable");
  }

  /** Gives both tables so many old rows, and forgets every delivery. */
  void reset(int rows) {
    site.execute("DROP TABLE IF EXISTS landfall_ledger");
    for (String table : List.of("item", "visit")) {
      site.execute(
          (postgresql ? "TRUNCATE %s RESTART IDENTITY" : mysql ? "TRUNCATE %s" : "DELETE FROM %s")
              .formatted(table),
          """
          INSERT INTO %s %s
          WITH RECURSIVE n (id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < %d)
          SELECT id, 'Article ' || id || '%s', 1 FROM n WHERE id <= %d"""
              .formatted(table, postgresql ? "OVERRIDING SYSTEM VALUE" : "", rows, FILLER, rows));
    }
    site.execute("DELETE FROM audit");
  }

  /** Returns a later edition: some rows have gone, some are new and every tenth has changed. */
  static List<String> edition(int edition, int rows) {
    return IntStream.rangeClosed(SHIFT + 1, SHIFT + rows)
        .mapToObj(id -> id + ",Article " + id + FILLER + "," + (id % 10 == 0 ? edition : 1))
        .sorted()
        .toList();
  }

  static byte[] csv(List<String> rows) {
    return ("id,name,edition\n" + String.join("\n", rows) + "\n").getBytes(UTF_8);
  }

  /** Uploads a file, and returns the event that announces it. */
  String land(String name, byte[] content) {
    String location = bucket + "/in/" + name;
    S3Server.put(location, content);
    return CloudEvents.s3(location, storage().find(location, null).orElseThrow().etag());
  }

  Storages storage() {
    return new Storages(S3Server.environment());
  }

  /** Configures one delivery of all that lands, with these keys. */
  void configure(String databaseUrl, String keys) throws IOException {
    Path file = folder.resolve("landfall.yaml");
    Files.writeString(
        file,
        """
        connections:
          shop: {url: '%s'}
        deliveries:
          goods: {files: '%s/in/*', %s}
        """
            .formatted(databaseUrl, bucket, keys));
    environment.put("LANDFALL_CONFIG", file.toString());
  }

  /** Returns the words that start an executable with this shop's temporary folder. */
  List<String> launcher(String executable) {
    return List.of(executable, "-Djava.io.tmpdir=" + temporary);
  }

  Command start(String... arguments) throws IOException {
    return new Command(launcher(Command.executable()), folder, environment, arguments);
  }

  Command.Ending run(String... arguments) throws IOException, InterruptedException {
    return start(arguments).end();
  }

  List<String> rows(String table) {
    return site.rows("SELECT id, name, edition FROM " + table);
  }

  /** Compares without printing thousands of rows. */
  void assertHolds(String table, List<String> expected) {
    List<String> actual = rows(table);
    assertThat(actual.equals(expected))
        .as("%s has the %d expected rows (it has %d)", table, expected.size(), actual.size())
        .isTrue();
  }

  /** Waits until a session of Landfall's meets the condition, or until none does. */
  void awaitSession(String condition, boolean present) throws InterruptedException {
    String query =
        (mysql
                ? "SELECT ID FROM information_schema.PROCESSLIST WHERE DB = DATABASE() AND ID <> CONNECTION_ID() AND "
                : "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'landfall' AND ")
            + condition;
    Instant limit = Instant.now().plusSeconds(20);
    while ((postgresql || mysql) && site.rows(query).isEmpty() == present) {
      assertThat(Instant.now()).as("A session with %s: %s", condition, present).isBefore(limit);
      Thread.sleep(10);
    }
  }

  /** Checks that no trigger has fired, and that tables, triggers and identity are as they were. */
  void assertIntact() {
    assertThat(schema()).isEqualTo(schema);
    assertThat(site.rows("SELECT count(*) FROM audit")).containsExactly("0");
  }

  /** Checks that nothing but delivered files and these outputs is left anywhere. */
  void assertTidy(String... outputs) {
    assertIntact();
    // A kill in the instant between making and marking a folder leaves an empty one.
    try (Stream<Path> files = Files.walk(temporary)) {
      assertThat(files.filter(file -> file.toFile().isFile() && file.toFile().length() > 0))
          .isEmpty();
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
    assertThat(storage().list(bucket + "/").stream().map(StoredObject::location))
        .filteredOn(location -> !location.startsWith(bucket + "/in/"))
        .containsExactly(outputs);
  }

  void assertNextIdentityIsFree() {
    if (mysql) {
      site.execute("INSERT INTO item (name) VALUES ('next')");
      assertThat(site.rows("SELECT name FROM item ORDER BY id DESC LIMIT 1"))
          .containsExactly("next");
      site.execute("DELETE FROM item WHERE name = 'next'");
      return;
    }
    String last =
        postgresql
            ? "(SELECT last_value FROM item_id_seq)"
            : "(SELECT seq FROM sqlite_sequence WHERE name = 'item')";
    assertThat(site.rows("SELECT id FROM item WHERE id > " + last + " LIMIT 1")).isEmpty();
  }

  private List<String> schema() {
    if (mysql) {
      return site.rows("SHOW TABLES").stream().filter(name -> !name.contains("ledger")).toList();
    }
    return site.rows(
        postgresql
            ? """
            SELECT relname || ':' || relkind::text FROM pg_class
            WHERE relnamespace::regnamespace::text ~ '^(public|pg_temp)' AND relname !~ 'ledger'
            UNION ALL SELECT tgname || ':' || tgenabled::text FROM pg_trigger
            UNION ALL SELECT attname || ':' || attidentity::text FROM pg_attribute
            WHERE attrelid = 'item'::regclass AND attname = 'id'"""
            : "SELECT name, sql FROM sqlite_schema");
  }

  @Override
  public void close() {
    site.close();
  }
}
