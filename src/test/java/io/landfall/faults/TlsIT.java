package io.landfall.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.landfall.testing.Command;
import io.landfall.testing.PostgresServer;
import io.landfall.testing.TestAuthority;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** TLS and SCRAM against a PostgreSQL with a private authority, under names for loopback. */
class TlsIT {
  private static final String NAME = "db.landfall.test";
  private static final String OTHER_NAME = "other.landfall.test";
  private static final String STORE_PASSWORD = "changeit";
  private static final String LOGIN = "user=loader&password=p%C3%A4ss%20word";

  @TempDir static Path folder;
  private static EmbeddedPostgres server;

  @BeforeAll
  static void start() throws Exception {
    TestAuthority authority = new TestAuthority();
    Files.writeString(folder.resolve("ca.pem"), authority.authorities().pem());
    try (OutputStream out = Files.newOutputStream(folder.resolve("ca.jks"))) {
      authority.authorities().keyStore().store(out, STORE_PASSWORD.toCharArray());
    }
    Files.writeString(folder.resolve("hosts"), "127.0.0.1 " + NAME + " " + OTHER_NAME + "\n");
    Files.writeString(folder.resolve("item.csv"), "id\n1\n");
    Path rules =
        Files.writeString(
            folder.resolve("hba.conf"),
            "host all postgres all trust\nhostssl all loader all scram-sha-256\n");
    server =
        PostgresServer.offeringTls(authority.issue(NAME), folder)
            .setServerConfig("hba_file", rules.toString())
            .start();
    try (Connection connection = server.getPostgresDatabase().getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE ROLE loader LOGIN SUPERUSER PASSWORD 'päss word'");
    }
  }

  @AfterAll
  static void stop() throws IOException {
    server.close();
  }

  private static Command.Ending merge(String host, String parameters, String... properties)
      throws Exception {
    List<String> launcher =
        new ArrayList<>(List.of(Command.executable(), "-Djdk.net.hosts.file=hosts"));
    launcher.addAll(List.of(properties));
    String url =
        "jdbc:postgresql://%s:%d/postgres?%s".formatted(host, server.getPort(), parameters);
    return new Command(launcher, folder, Map.of("LANDFALL_DB", url), "merge", "item.csv").end();
  }

  @Test
  void anUnknownAuthorityIsRefusedByDefault() throws Exception {
    assertThat(merge(NAME, LOGIN).complaint()).contains("ca-certificate");
  }

  @Test
  void anotherNameIsRefusedByDefault() throws Exception {
    assertThat(merge(OTHER_NAME, LOGIN + "&sslrootcert=ca.pem").complaint()).contains(OTHER_NAME);
  }

  @Test
  void aNamedAuthorityIsTrusted() throws Exception {
    merge(NAME, LOGIN + "&sslrootcert=ca.pem").succeeded();
    merge(NAME, LOGIN + "&sslrootcert=ca.pem&sslmode=verify-full&channelBinding=require")
        .succeeded();
  }

  @Test
  void anAuthorityOfJavasIsTrusted() throws Exception {
    merge(
            NAME,
            LOGIN,
            "-Djavax.net.ssl.trustStore=ca.jks",
            "-Djavax.net.ssl.trustStorePassword=" + STORE_PASSWORD)
        .succeeded();
  }

  @Test
  void loopbackNeedsNoAuthority() throws Exception {
    merge("127.0.0.1", LOGIN).succeeded();
  }

  @Test
  void aWrongPasswordIsNotShown() throws Exception {
    assertThat(merge(NAME, "user=loader&password=Tangerine&sslrootcert=ca.pem").complaint())
        .contains("Cannot log in", "password authentication failed")
        .doesNotContain("Tangerine");
  }
}
