package io.landfall.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.landfall.testing.BinaryFiles;
import io.landfall.testing.Command;
import io.landfall.testing.WorkbookBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sqlite.JDBC;

/** Each library that reads a format or a codec works in the native executable. */
class FormatsIT {
  private static final byte[] CSV = "id,day\n7,31 Jan 26\n".getBytes(UTF_8);

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"t.csv.gz", "t.csv.zst", "t.csv.bz2"})
  void packedText(String name) throws Exception {
    assertMerges(name, BinaryFiles.packed(name, CSV));
  }

  @ParameterizedTest
  @ValueSource(strings = {"null", "deflate", "snappy", "zstandard", "bzip2", "xz"})
  void avro(String codec) throws Exception {
    String schema =
        """
        {'type':'record','name':'r','fields':[{'name':'id','type':'long','default':0},
          {'name':'day','type':{'type':'int','logicalType':'date'}}]}""";
    assertMerges("t.avro", BinaryFiles.avro(codec, schema, "{'id':7,'day':20484}"));
  }

  @Test
  void aWorkbookInAZip() throws Exception {
    WorkbookBuilder book = new WorkbookBuilder();
    book.sheet("Data", "id|day", "7|" + book.formatted("46053", "id 14"));
    assertMerges("t.zip", BinaryFiles.zip(Map.of("a.xlsx", book.bytes())));
  }

  @Test
  void aDamagedWorkbook() throws Exception {
    byte[] book = new WorkbookBuilder().sheet("Data", "id|day", "7|<c><v>").bytes();
    assertThat(merge("t.xlsx", book).complaint()).contains("damaged");
  }

  private Command.Ending merge(String name, byte[] content)
      throws IOException, InterruptedException {
    Files.write(folder.resolve(name), content);
    String[] arguments = {"merge", name, "--db", url(), "--date-format", "dd MMM yy"};
    return new Command(List.of(Command.executable()), folder, Map.of(), arguments).end();
  }

  private String url() {
    return "jdbc:sqlite:" + folder.resolve("t.db");
  }

  private void assertMerges(String name, byte[] content) throws Exception {
    merge(name, content).succeeded();
    try (Connection connection = JDBC.createConnection(url(), new Properties());
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("SELECT group_concat(id || ' ' || day) FROM t")) {
      assertThat(rows.next()).isTrue();
      assertThat(rows.getString(1)).isEqualTo("7 2026-01-31");
    }
  }
}
