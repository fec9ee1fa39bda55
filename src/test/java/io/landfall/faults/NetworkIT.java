package io.landfall.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.landfall.faults.Relay.Traffic;
import io.landfall.faults.Relay.Verdict;
import io.landfall.testing.Command;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Cuts and stalls the connections to the database and to the store. */
class NetworkIT extends FunctionScene {
  /** Makes a file that is streamed; one of {@link Shop#ROWS} is held in memory. */
  private static final int STREAMED_ROWS = 110_000;

  /** When the database's connection is cut. */
  enum Moment {
    WHILE_STAGING,
    BEFORE_THE_COMMIT,
    REPLY_TO_THE_COMMIT,
    AFTER_THE_COMMIT;

    boolean isNow(Traffic traffic) {
      return switch (this) {
        case WHILE_STAGING -> traffic.copying() && !traffic.fromClient();
        case BEFORE_THE_COMMIT -> traffic.committing();
        case REPLY_TO_THE_COMMIT -> traffic.committed();
        case AFTER_THE_COMMIT -> traffic.committed() && traffic.fromClient();
      };
    }
  }

  private static boolean isMidDownload(Traffic traffic) {
    return !traffic.fromClient() && traffic.downloaded() > 400_000;
  }

  private List<String> appendedOnce() {
    return Stream.concat(before.stream(), FILE.stream()).sorted().toList();
  }

  @ParameterizedTest
  @EnumSource
  void aDeliveredSnapshotAndItsOutputSurviveACut(Moment moment) throws Exception {
    String output = shop.bucket + "/out/changes.csv";
    configure(Shop.SNAPSHOT + ", output: '" + output + "'");
    database.trap(1, moment::isNow, () -> Verdict.CUT);
    succeed(shop.land("a.csv", Shop.csv(FILE)));
    assertThat(database.sprung()).isOne();
    assertDelivered(output);
    assertThat(shop.storage().find(output, null).orElseThrow().size()).isGreaterThan(100_000);
  }

  @ParameterizedTest
  @EnumSource
  void aDeliveredAppendTakesPlaceOnce(Moment moment) throws Exception {
    configure("table: visit");
    database.trap(1, moment::isNow, () -> Verdict.CUT);
    String event = shop.land("a.csv", Shop.csv(FILE));
    succeed(event);
    succeed(event);
    assertThat(database.sprung()).isOne();
    shop.assertHolds("visit", appendedOnce());
    shop.assertTidy();
  }

  @ParameterizedTest
  @EnumSource
  void aOneOffAppendIsNeverRepeatedInDoubt(Moment moment) throws Exception {
    database.trap(1, moment::isNow, () -> Verdict.CUT);
    Files.write(shop.folder.resolve("visit.csv"), Shop.csv(FILE));
    Command.Ending ending = shop.run("merge", "visit.csv", "--db", database.lead(shop.url));
    if (moment == Moment.BEFORE_THE_COMMIT || moment == Moment.REPLY_TO_THE_COMMIT) {
      assertThat(ending.complaint()).contains("may or may not");
    } else {
      ending.succeeded();
    }
    shop.awaitSession("true", false);
    assertThat(database.sprung()).isOne();
    shop.assertHolds("visit", moment == Moment.BEFORE_THE_COMMIT ? before : appendedOnce());
    shop.assertTidy();
  }

  @ParameterizedTest
  @ValueSource(ints = {Shop.ROWS, STREAMED_ROWS})
  void aDownloadCutShortIsNoShortFile(int rows) throws Exception {
    configure(Shop.SNAPSHOT + ", max-delete: 100%");
    List<String> file = Shop.edition(2, rows);
    String event = shop.land("a.csv", Shop.csv(file));
    store.trap(Integer.MAX_VALUE, NetworkIT::isMidDownload, () -> Verdict.CUT);
    assertThat(fail(event, Duration.ofSeconds(3))).containsAnyOf("broke off", "time limit");
    store.trap(1, NetworkIT::isMidDownload, () -> Verdict.CUT);
    succeed(event);
    shop.assertHolds("item", file);
    shop.assertTidy();
  }

  @ParameterizedTest
  @ValueSource(ints = {Shop.ROWS, STREAMED_ROWS})
  void anObjectReplacedHalfwayIsNeverMixed(int rows) throws Exception {
    String event = shop.land("a.csv", Shop.csv(Shop.edition(2, rows)));
    List<String> replacement = Shop.edition(3, rows);
    CompletableFuture<String> second = new CompletableFuture<>();
    store.trap(
        1,
        NetworkIT::isMidDownload,
        () -> {
          second.complete(shop.land("a.csv", Shop.csv(replacement)));
          return Verdict.CUT;
        });
    boolean failed = function().send(event, Duration.ofSeconds(4)).join().failed();
    shop.assertHolds("item", failed ? before : replacement);
    succeed(second.getNow("The trap has not sprung."));
    succeed(event);
    shop.assertHolds("item", replacement);
    shop.assertTidy();
  }

  @ParameterizedTest
  @ValueSource(ints = {Shop.ROWS, STREAMED_ROWS})
  void theDeadlineEndsAStalledDownload(int rows) throws Exception {
    List<String> file = Shop.edition(2, rows);
    String event = shop.land("a.csv", Shop.csv(file));
    store.trap(1, NetworkIT::isMidDownload, () -> Verdict.STALL);
    assertThat(fail(event, Duration.ofSeconds(2))).contains("time limit");
    store.disarm();
    succeed(event);
    shop.assertHolds("item", file);
  }

  @Test
  void theDeadlineEndsAStalledLogin() throws Exception {
    String event = shop.land("a.csv", Shop.csv(FILE));
    database.trap(1, Traffic::fromClient, () -> Verdict.STALL);
    assertThat(fail(event, Duration.ofSeconds(2))).contains("time limit");
    succeed(event);
    assertDelivered();
  }
}
