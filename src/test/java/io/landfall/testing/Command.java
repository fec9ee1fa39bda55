package io.landfall.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** One run of the native command line, with the given variables and no others. */
public final class Command {
  /** How a run ended. */
  public record Ending(int exit, String out, String err) {
    public void succeeded() {
      assertThat(exit).as(err).isZero();
    }

    /** Returns the one message that says why it failed. Only a list of bad rows has more lines. */
    public String complaint() {
      assertThat(exit).as(out + err).isEqualTo(1);
      assertThat(err.lines().skip(1))
          .as(err)
          .allMatch(line -> line.startsWith("  ") && err.contains("--max-rejects"));
      assertThat(err).startsWith("landfall: ").doesNotContain("Unexpected java");
      return err;
    }
  }

  private final Path out;
  private final Path err;
  private final Process process;

  public Command(
      List<String> launcher, Path folder, Map<String, String> environment, String... arguments)
      throws IOException {
    List<String> words = new ArrayList<>(launcher);
    words.addAll(List.of(arguments));
    out = Files.createTempFile(folder, "out", ".log");
    err = Files.createTempFile(folder, "err", ".log");
    ProcessBuilder builder = new ProcessBuilder(words).directory(folder.toFile());
    builder.environment().clear();
    builder.environment().put("LANG", "C.UTF-8");
    builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
    builder.environment().put("SNOWFLAKE_DISABLE_MINICORE", "true");
    builder.environment().putAll(environment);
    process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
  }

  public static String executable() {
    return Dist.file("landfall").toString();
  }

  public Process process() {
    return process;
  }

  public Ending end() throws IOException, InterruptedException {
    if (!process.waitFor(2, TimeUnit.MINUTES)) {
      process.destroyForcibly();
      throw new AssertionError("The command hangs: " + Files.readString(err));
    }
    return new Ending(process.exitValue(), Files.readString(out), Files.readString(err));
  }
}
