package io.landfall.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.landfall.database.tsql.HandshakePeer;
import io.landfall.storage.Storages;
import io.landfall.testing.CloudEvents;
import io.landfall.testing.Command;
import io.landfall.testing.LambdaRuntime;
import io.landfall.testing.PostgresServer;
import io.landfall.testing.S3Server;
import io.landfall.testing.TestAuthority;
import io.landfall.testing.TlsFront;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The native packages verify their peers: storage and database, each with its own authority. */
class VerifiedFunctionIT {
  private final TestAuthority databases = new TestAuthority();

  @TempDir Path folder;

  @Test
  void theLambdaZipMergesOverHttpsIntoAVerifiedDatabase(@TempDir Path task) throws Exception {
    TestAuthority stores = new TestAuthority();
    Path trustStore = folder.resolve("stores.jks");
    try (OutputStream out = Files.newOutputStream(trustStore)) {
      stores.authorities().keyStore().store(out, "public".toCharArray());
    }
    List<String> launcher =
        List.of(
            LambdaRuntime.bootstrap(task).get(0),
            "-Djavax.net.ssl.trustStore=" + trustStore,
            "-Djavax.net.ssl.trustStorePassword=public");
    Map<String, String> environment = new HashMap<>(S3Server.environment());
    String bucket = S3Server.newBucket();
    String file = bucket + "/in/item.csv";
    S3Server.put(file, "id\n7\n".getBytes(UTF_8));
    String event =
        CloudEvents.s3(file, new Storages(environment).find(file, null).orElseThrow().etag());
    try (EmbeddedPostgres server =
            PostgresServer.offeringTls(databases.issue("localhost"), folder).start();
        TlsFront https =
            new TlsFront(stores.issue("127.0.0.1"), environment.get("AWS_ENDPOINT_URL_S3"))) {
      environment.put("AWS_ENDPOINT_URL_S3", "https://127.0.0.1:" + https.port());
      environment.put("LANDFALL_CONFIG", bucket + "/landfall.yaml");
      S3Server.put(
          bucket + "/landfall.yaml",
          """
          connections:
            shop: {url: 'jdbc:postgresql://localhost:%d/postgres?user=postgres', ca-certificate: ca.pem}
          deliveries:
            goods: {files: 'in/*.csv', table: item}
          """
              .formatted(server.getPort())
              .getBytes(UTF_8));
      try (LambdaRuntime function = new LambdaRuntime(launcher, environment)) {
        S3Server.put(bucket + "/ca.pem", stores.authorities().pem().getBytes(UTF_8));
        assertThat(function.invoke(event).body()).contains("ca-certificate");
        S3Server.put(bucket + "/ca.pem", databases.authorities().pem().getBytes(UTF_8));
        FunctionScene.succeeded(function.invoke(event));
      }
      try (Connection connection = server.getPostgresDatabase().getConnection();
          ResultSet rows =
              connection.createStatement().executeQuery("SELECT array_agg(id)::text FROM item")) {
        assertThat(rows.next()).isTrue();
        assertThat(rows.getString(1)).isEqualTo("{7}");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"true", "strict"})
  void theCommandLineVerifiesSqlServer(String encrypt) throws Exception {
    Files.writeString(folder.resolve("item.csv"), "id\n7\n");
    Files.writeString(folder.resolve("ca.pem"), databases.authorities().pem());
    for (TestAuthority issuer : List.of(databases, new TestAuthority())) {
      try (HandshakePeer peer =
          new HandshakePeer(issuer.issue("localhost"), encrypt.equals("strict"))) {
        String url =
            "jdbc:sqlserver://localhost:%d;user=u;password=p;loginTimeout=2;encrypt=%s"
                .formatted(peer.port(), encrypt);
        String complaint =
            new Command(
                    List.of(Command.executable()),
                    folder,
                    Map.of(),
                    "merge",
                    "item.csv",
                    "--db",
                    url,
                    "--ca-certificate",
                    "ca.pem")
                .end()
                .complaint();
        assertThat(peer.wasTrusted()).as(complaint).isEqualTo(issuer.equals(databases));
      }
    }
  }
}
