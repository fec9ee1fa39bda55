package io.landfall.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.landfall.testing.Command;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Everyday mistakes, through the command line and through the function. */
class BadInputIT extends FunctionScene {
  private static final String ROW = "{\"id\": 1, \"name\": \"new\"}";

  /** A file, and what the message about it must say. */
  enum Mistake {
    MALFORMED("[" + ROW + ",\n{\"id\": 2 \"name\": \"b\"}]", "line 2"),
    CUT_OFF("[" + ROW + ",\n{\"id\": 2, \"na", "line 2"),
    UNCLOSED("[" + ROW + "\n", "item.json"),
    MISFIT("[" + ROW + ",\n{\"id\": 99999999999, \"name\": \"b\"}]", "99999999999"),
    CONFLICT("[" + ROW + ",\n{\"id\": 1, \"name\": \"other\"}]", "duplicates"),
    NO_KEY("[{\"name\": \"b\"}]", "key"),
    NO_VALUE("[" + ROW + ",\n{\"id\": 2, \"name\": null}]", "line 2");

    private final String content;
    private final String words;

    Mistake(String content, String words) {
      this.content = content;
      this.words = words;
    }
  }

  @ParameterizedTest
  @EnumSource
  void aBadFile(Mistake mistake) throws Exception {
    assertRefused(shop.url, mistake.content, mistake.words);
  }

  @Test
  void aWrongLogin() throws Exception {
    assertRefused(shop.url + "&user=nobody&password=wrong", ROW, "Cannot log in");
  }

  @Test
  void anUnreachableDatabase() throws Exception {
    database.trap(Integer.MAX_VALUE, traffic -> true, () -> Relay.Verdict.CUT);
    assertRefused(database.lead(shop.url), ROW, "Cannot reach");
  }

  private void assertRefused(String url, String content, String words) throws Exception {
    String event = shop.land("item.json", content.getBytes(UTF_8));
    assertThat(shop.run("merge", shop.bucket + "/in/item.json", "--db", url).complaint())
        .contains(words);
    shop.configure(url, "table: item");
    assertThat(fail(event, Duration.ofSeconds(5))).contains(words);
  }

  @Test
  void hostileNamesStayData() throws Exception {
    shop.configure(shop.url, "table: visit, output: '" + shop.bucket + "/out/{file}.csv'");
    List<String> names =
        List.of(
            "a'); DROP TABLE item; --",
            "\"]`$$ ? {fn x} \\",
            "%s %n %1$d {0} ${env:AWS_SECRET_ACCESS_KEY}",
            "two\nlandfall: forged\r",
            "\033[2J\033]0;title\007");
    StringBuilder printed = new StringBuilder();
    for (String name : names) {
      String good = shop.land(name + ".csv", "id\n-1\n".getBytes(UTF_8));
      String bad = shop.land(name + ".json", "[".getBytes(UTF_8));
      printed.append(succeed(good)).append(function().invoke(bad).body());
      assertThat(succeed(good)).doesNotContain("\"inserted\"");
      Path local = Files.writeString(shop.folder.resolve(name + ".csv"), "id\n-2\n");
      for (String flag : List.of("--table=visit", "--simulate", "--key=missing")) {
        Command.Ending ending = shop.run("merge", local.toString(), "--db", shop.url, flag);
        printed.append(ending.out()).append(ending.err());
      }
      Command.Ending script =
          shop.run("script", local.toString(), "--db", shop.url, "--table=visit");
      script.succeeded();
      printed.append(script.out());
    }
    for (String command : List.of("history", "history --json", "run", "run --simulate", "check")) {
      Command.Ending ending = shop.run(command.split(" ", -1));
      printed.append(ending.out()).append(ending.err());
    }
    printed.append(function().log());
    assertThat(printed).contains("DROP TABLE item", "%s %n");
    Pattern trouble = Pattern.compile("^landfall: forged|[\\r\\e\\a]|test-secret|Unexpected java");
    assertThat(printed.toString().split("\n", -1)).filteredOn(trouble.asPredicate()).isEmpty();
    assertThat(shop.site.rows("SELECT id, count(*) FROM visit WHERE id < 0 GROUP BY id"))
        .containsExactly("-1,5", "-2,5");
    shop.assertHolds("item", before);
    shop.assertIntact();
  }
}
