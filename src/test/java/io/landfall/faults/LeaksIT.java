package io.landfall.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.landfall.testing.Command;
import io.landfall.testing.LambdaRuntime;
import io.landfall.testing.StubServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Plants secrets, provokes errors, and searches all that comes out. Every address is loopback. */
class LeaksIT {
  /** Starts every planted secret, so that one that was cut short is found too. */
  private static final String MARK = "Zq7x";

  private static final String PASSWORD = MARK + "Tangerine" + MARK + "Walrus".repeat(9);
  private static final String SAS = "sv=2022-11-02&sp=rl&sig=" + MARK + "Signature%2B%3D";
  private static final String SNOWFLAKE =
      "ssl=off&account=a&user=u&db=d&schema=s&loginTimeout=1&maxHttpRetries=1"
          + "&disablePlatformDetection=true&disableOCSPChecks=true&CLIENT_TELEMETRY_ENABLED=false";
  private static final String SQL_SERVER = ";loginTimeout=1;connectRetryCount=0;user=u";

  private final ExecutorService runs = Executors.newFixedThreadPool(4);
  private final List<Future<String>> printed = new ArrayList<>();
  private final Socket unanswered = new Socket();
  private Shop shop;
  private StubServer garbage;
  private String key;
  private String closed;
  private String babbling;

  @BeforeEach
  void plant(@TempDir Path folder) throws Exception {
    shop = Shop.onPostgresql(folder);
    unanswered.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    closed = "127.0.0.1:" + unanswered.getLocalPort();
    // Like many a proxy's error page, it quotes what it was asked for.
    garbage =
        new StubServer(
            request -> new StubServer.Reply(400, Map.of(), "<html>No " + request.target()));
    babbling = URI.create(garbage.url()).getAuthority();
    key =
        Base64.getEncoder()
            .encodeToString(
                KeyPairGenerator.getInstance("RSA").generateKeyPair().getPrivate().getEncoded());
    shop.environment.put("PASSWORD", PASSWORD);
    shop.environment.put("AWS_ENDPOINT_URL", garbage.url());
    Files.writeString(folder.resolve("item.csv"), "id,name\n1,a\n");
  }

  @AfterEach
  void search() throws Exception {
    try (Shop scene = shop;
        StubServer stub = garbage;
        unanswered) {
      List<String> texts = new ArrayList<>();
      for (Future<String> each : printed) {
        texts.add(each.get());
      }
      System.out.printf("%d runs, %d requests to the stub%n", texts.size(), stub.requests().size());
      List<String> forbidden =
          List.of(MARK, key.substring(200, 216), "\tat ", "Unexpected java", "unexpectedly");
      assertThat(texts)
          .isNotEmpty()
          .filteredOn(text -> forbidden.stream().anyMatch(text::contains))
          .isEmpty();
      scene.assertIntact();
    } finally {
      runs.shutdownNow();
    }
  }

  private void provoke(String... arguments) {
    provoke(Map.of(), arguments);
  }

  private void provoke(Map<String, String> variables, String... arguments) {
    Map<String, String> environment = new HashMap<>(shop.environment);
    environment.putAll(variables);
    String label = String.join(" ", arguments).replace(MARK, "").replace(key, "KEY");
    printed.add(
        runs.submit(
            () -> {
              Command.Ending ending =
                  new Command(
                          shop.launcher(Command.executable()), shop.folder, environment, arguments)
                      .end();
              assertThat(ending.err() + ending.out()).as(label).isNotEmpty();
              return label.replaceAll("(Walrus)+", "")
                  + "\n  "
                  + ending.exit()
                  + ": "
                  + ending.out()
                  + ending.err();
            }));
  }

  private void provokeWith(String... urls) {
    for (String url : urls) {
      provoke("merge", "item.csv", "--db", url);
    }
  }

  @Test
  void postgresqlUrls() {
    String database = shop.url.substring(0, shop.url.indexOf('?'));
    provokeWith(
        "jdbc:postgresql://" + closed + "/d?password=" + PASSWORD,
        "jdbc:postgresql://" + babbling + "/d?socketTimeout=1&password=" + PASSWORD,
        "jdbc:postgresql://127.0.0.1:" + PASSWORD + "@" + closed + "/d",
        "jdbc:postgresql://" + closed + "?password=" + PASSWORD,
        "jdbc:postgresql://" + closed + ";password=" + PASSWORD,
        "postgresql://127.0.0.1:" + PASSWORD + "@" + closed + "/d",
        shop.url + "&user=nobody&password=${env:PASSWORD}",
        shop.url + "&password=" + PASSWORD + "%zz",
        shop.url + "&user=nobody&password=" + PASSWORD + "${env:",
        shop.url + "&user=nobody&password=${" + PASSWORD + "}",
        shop.url + "&sslmode=require&sslpassword=" + PASSWORD,
        shop.url + "&sslmode=require?password=" + PASSWORD,
        shop.url + "&connectTimeout=5;password=" + PASSWORD,
        database + "?user=nobody;password=" + PASSWORD,
        database + "?user=nobody?password=" + PASSWORD,
        database + "&password=" + PASSWORD + "?user=postgres",
        database + ";password=" + PASSWORD + "?user=postgres");
  }

  @Test
  void sqlServerAndSqliteUrls() {
    String server = "jdbc:sqlserver://" + closed + SQL_SERVER;
    provokeWith(
        server + ";password=" + PASSWORD,
        "jdbc:sqlserver://" + babbling + SQL_SERVER + ";password=" + PASSWORD,
        server + ";password={" + PASSWORD,
        server + ";password=a;" + PASSWORD,
        server + ";password=a;" + PASSWORD + "=b",
        server + ";encrypt=true&password=" + PASSWORD,
        server + ";accessToken=" + PASSWORD,
        server + ";trustStorePassword=" + PASSWORD + ";encrypt=perhaps",
        "jdbc:sqlserver://" + closed + "?password=" + PASSWORD,
        "jdbc:sqlserver://127.0.0.1:" + PASSWORD + "@" + closed,
        "Server=" + closed + ";Password=" + PASSWORD,
        "jdbc:sqlite:missing/a.db?password=" + PASSWORD,
        "jdbc:sqlite:item.csv?password=" + PASSWORD,
        "jdbc:mysql://" + closed + "/d?password=" + PASSWORD);
  }

  @Test
  void snowflakeUrls() {
    String encoded = URLEncoder.encode(pem(key), UTF_8);
    for (String host : List.of(closed, babbling)) {
      String url = "jdbc:snowflake://" + host + "/?" + SNOWFLAKE;
      provokeWith(url + "&password=" + PASSWORD, url + "&token=" + PASSWORD);
    }
    String url = "jdbc:snowflake://" + babbling + "/?" + SNOWFLAKE;
    provoke(Map.of("LANDFALL_DB", url + "&private_key=" + encoded), "merge", "item.csv");
    provoke(
        Map.of("LANDFALL_DB", url + "&private_key=" + encoded.substring(0, 900)),
        "merge",
        "item.csv");
    provokeWith(
        url + "&private_key_file=" + key,
        url + "&private_key_base64=" + key + "&private_key_pwd=" + PASSWORD,
        url + "&password=" + PASSWORD + "%",
        url + "&password=a&authenticator=" + PASSWORD,
        "jdbc:snowflake:" + closed + "?password=" + PASSWORD);
  }

  private static String pem(String base64) {
    return "-----BEGIN PRIVATE KEY-----\n" + base64 + "\n-----END PRIVATE KEY-----\n";
  }

  @Test
  void storageUrls() {
    String blob = garbage.url() + "/account/container/";
    for (String source :
        List.of(
            blob + "item.csv?" + SAS,
            blob + "?" + SAS,
            blob + "it em%zz.csv?" + SAS,
            garbage.url() + "?" + SAS,
            "ftp://" + closed + "/item.csv?" + SAS,
            "http://127.0.0.1:" + PASSWORD + "@" + closed + "/account/container/item.csv?" + SAS,
            "s3://key:" + PASSWORD + "@bucket/item.csv")) {
      provoke("merge", source, "--db", shop.url);
    }
    provoke("merge", "item.csv", "--db", shop.url, "--output", blob + "out.csv?" + SAS);
    provoke("merge", "item.csv", "--db", shop.url, "--output", blob + "out.docx?" + SAS);
    provoke("extract", "item", "--db", shop.url, "--out", blob + "?" + SAS);
    provoke("run", "--config", blob + "landfall.yaml?" + SAS);
    String account = "AccountName=account;BlobEndpoint=" + garbage.url() + "/account;";
    for (String text :
        List.of(
            account + "AccountKey=" + PASSWORD,
            account + "AccountKey=" + PASSWORD + "!",
            account + PASSWORD)) {
      provoke(Map.of("AZURE_STORAGE_CONNECTION_STRING", text), "merge", blob + "item.csv");
    }
    String object = shop.bucket + "/in/item.csv";
    for (String variable : List.of("AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN")) {
      provoke(Map.of(variable, PASSWORD), "merge", object);
      provoke(Map.of(variable, PASSWORD + "\nx"), "merge", object);
    }
    provoke(
        Map.of("AWS_ENDPOINT_URL_S3", "http://127.0.0.1:" + PASSWORD + "@" + closed),
        "merge",
        object);
  }

  @Test
  void flagsAndStatements() throws IOException {
    String url = shop.url + "&password=" + PASSWORD;
    provoke(url);
    provoke("merge", "item.csv", "--password", PASSWORD);
    provoke("merge", "item.csv", "--password=" + PASSWORD);
    provoke("merge", "item.csv", "-p" + PASSWORD);
    provoke("merge", "item.csv", "--database=" + url);
    provoke("merge", "item.csv", url);
    provoke("merge", "item.csv", "--db", url, "--db", url);
    provoke("merge", "item.csv", "--stage-credentials", PASSWORD, "--stage-credentials", PASSWORD);
    provoke("merge", "item.csv", "--json=" + url);
    provoke("merge", "item.csv", "--table", "--db=" + url);
    provoke("merge", "item.csv", "--connection", url);
    provoke("merge", "item.csv", "--config", url);
    provoke("history", url, "--limit", url);
    provoke("check", url);
    Files.writeString(
        shop.folder.resolve("lake.yaml"),
        "connections: {shop: {url: '%s&user=nobody'}, lake: {url: '%s'}}"
            .formatted(url, shop.bucket));
    String start = "MERGE INTO [shop] TABLE 'item' WITH STAGE ON [lake] 'f' ";
    for (String rest :
        List.of(
            "CREDENTIALS '%s'",
            "CREDENTIALS '%s",
            "CREDENTIALS %s",
            "CREDENTIALS \"%s\"",
            "CREDENTIAL '%s'",
            "CREDENTIALS = '%s'",
            "CREDENTIALS (AWS_SECRET_KEY='%s'",
            "CREDENTIALS 'AWS_SECRET_KEY='%s''",
            "CREDENTIALS 'a' CREDENTIALS '%s'",
            "CREDENTIALS '#%s(x)'",
            "OPTIONS (CREDENTIALS=(AWS_SECRET_KEY='%s'))")) {
      provoke(
          "merge",
          "item.csv",
          "--config",
          "lake.yaml",
          "--statement",
          start + rest.replace("%s", PASSWORD));
    }
  }

  @Test
  void configurations() throws Exception {
    String bootstrap = LambdaRuntime.bootstrap(shop.folder.resolve("task")).get(0);
    String event = shop.land("item.csv", "id,name\n1,a\n".getBytes(UTF_8));
    List<String> lines =
        List.of(
            "password: %s",
            "password: '%s",
            "password: \"%s\\q\"",
            "password: \"\\U%s\"",
            "password: *%s",
            "password: !%s",
            "password: @%s",
            "password: %s: x",
            "password: {%s}",
            "password: [%s]",
            "password:%s",
            "password: |%s",
            "\tpassword: %s",
            "pasword: %s",
            "password: a\n    password: %s",
            "password: ${%s}",
            "password: ${aws-secret:shop}%s",
            "properties: password=%s",
            "properties:\n      private_key: " + pem(key).replace("\n", "\n    "),
            "credential: " + SAS,
            "user: a\n  lake:\n    url: " + garbage.url() + "/account/c?" + SAS + "\n    user: a",
            "user: a\n  lake:\n    url: " + garbage.url() + "/account/c\n    credential: %s");
    for (String line : lines) {
      Path file = Files.createTempFile(shop.folder, "landfall", ".yaml");
      Files.writeString(
          file,
          """
          connections:
            shop:
              url: %s&user=nobody
              %s
          deliveries:
            goods: {files: '%s/in/*', table: item}
          """
              .formatted(shop.url, line.replace("%s", PASSWORD), shop.bucket));
      Map<String, String> environment = new HashMap<>(shop.environment);
      environment.put("LANDFALL_CONFIG", file.toString());
      provoke(environment, "check");
      try (LambdaRuntime function = new LambdaRuntime(shop.launcher(bootstrap), environment)) {
        LambdaRuntime.Reply reply = function.invoke(event);
        assertThat(reply.failed()).isTrue();
        printed.add(CompletableFuture.completedFuture(reply.body() + function.log()));
      }
    }
  }

  @Test
  void reportsLedgerScriptsAndOutputs() throws Exception {
    shop.configure(
        shop.url + "&sslpassword=" + PASSWORD,
        "table: item, disable-triggers: true, output: out.csv, stage: '"
            + shop.bucket
            + "/stage', stage-credentials: '"
            + SAS
            + "'");
    shop.land("a.csv", "id,name\n1,a\n".getBytes(UTF_8));
    shop.land("b.csv", "id,name\nx,b\n".getBytes(UTF_8));
    for (String command :
        List.of(
            "run --simulate --json",
            "run",
            "check",
            "history --json",
            "script item.csv",
            "extract item --out copy")) {
      Command.Ending ending = shop.run(command.split(" ", -1));
      printed.add(CompletableFuture.completedFuture(ending.out() + ending.err()));
    }
    String ledger = shop.site.rows("SELECT * FROM landfall_ledger").toString();
    assertThat(ledger).contains("a.csv", "b.csv").doesNotContain(MARK);
    assertThat(shop.folder.resolve("out.csv"))
        .content(UTF_8)
        .contains("insert")
        .doesNotContain(MARK);
  }
}
