package io.landfall.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.landfall.testing.Command;
import io.landfall.testing.Jdk;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a process of its own does with the temporary folder, and with one that it cannot use. */
class TemporaryFolderTest {
  @TempDir Path folder;

  private Command.Ending merge(String temporary, String database) throws Exception {
    Files.writeString(folder.resolve("item.csv"), "id\n1\n");
    List<String> launcher =
        List.of(
            Jdk.tool("java"),
            "-XX:+IgnoreUnrecognizedVMOptions",
            "--enable-native-access=ALL-UNNAMED",
            "-Djava.io.tmpdir=" + temporary,
            "-cp",
            System.getProperty("java.class.path"),
            "io.landfall.cli.Main");
    return new Command(
            launcher, folder, Map.of("LANDFALL_DB", "jdbc:sqlite:" + database), "merge", "item.csv")
        .end();
  }

  private Path scratch(String name) throws IOException {
    Path scratch = Files.createDirectories(folder.resolve("tmp/landfall-scratch-" + name));
    Files.writeString(scratch.resolve("content"), "rows");
    return Files.createFile(scratch.resolve("lock"));
  }

  @Test
  void removesWhatADeadProcessLeftButNotWhatALiveOneUses() throws Exception {
    scratch("dead");
    Path live = scratch("live");
    try (FileChannel channel = FileChannel.open(live, StandardOpenOption.WRITE)) {
      channel.lock();
      merge("tmp", "a.db").succeeded();
    }
    assertThat(folder.resolve("tmp").toFile().list()).containsExactly("landfall-scratch-live");
    assertThat(live.resolveSibling("content")).hasContent("rows");
  }

  @Test
  void sqliteNamesTheFolderThatItCannotUse() throws Exception {
    assertThat(merge("item.csv", "a.db").err())
        .contains("temporary folder item.csv", "-Djava.io.tmpdir");
  }

  @Test
  void sqliteNamesTheFileThatItCannotOpen() throws Exception {
    assertThat(merge(".", "missing/a.db?password=Tangerine").complaint())
        .contains("missing/a.db", "--db")
        .doesNotContain("Tangerine");
  }
}
