package org.hivemerge.it.lake;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A merge reads a source of files, or of a snapshot, once to compare, and once to write. */
class SourceFilesIT extends LakeTest {
  private static final String MERGE = "target => 'tgt', source => 'files', key => 'id', scd => 2, ";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"parquet | 2, 'a', 1", "parquet | 1, 'b', 1", "orc | 1, 'b', 1"})
  void aFileThatIsWrittenOverBetweenTheReadsIsRefused(String format, String other)
      throws Exception {
    use(Format.ICEBERG_2_MERGE_ON_READ);
    createTarget(VERSIONS);
    Path later = view("SELECT * FROM VALUES (" + other + ") t(id, name, seq)", format, "later");
    Path first = view("SELECT * FROM VALUES (1, 'a', 1) t(id, name, seq)", format, "first");
    Files.delete(first.resolveSibling("." + first.getFileName() + ".crc"));

    try (AutoCloseable unused =
        WatchedDisk.watch(
            lake,
            made -> {
              if (made.contains("tgt__events")) {
                copy(later, first);
              }
            })) {
      assertThatThrownBy(() -> call("merge", MERGE + "sequence => 'seq'"))
          .hasMessageContainingAll("MERGE_CONFLICT", "files changed");
    }
    assertThat(history()).isEmpty();
  }

  /** Spark's readers and its generated code work in another way beyond 100 columns. */
  @Test
  void aWideTableKeepsEachValueInItsColumn() throws Exception {
    use(Format.ICEBERG_2_MERGE_ON_READ);
    createTarget("id BIGINT, " + each("c%d STRING") + HISTORY);
    String rows = "SELECT id, " + each("concat(id * %%d, '-%d') AS c%1$d") + " FROM range(1, 9)";
    view(rows.replace("%d", "1"), "parquet", "first");
    call("merge", MERGE + "as_of => '2026-01-01'");
    view(rows.replace("%d", "IF(id = 5, 11, 1)"), "parquet", "later");

    assertThat(call("merge", MERGE + "as_of => '2026-01-02'")).containsExactly("8|0|0|1|7|0|0|0");

    assertThat(sql("SELECT c0, c119, valid_to IS NULL FROM tgt WHERE id = 5"))
        .containsExactlyInAnyOrder("5-0|5-119|false", "55-0|55-119|true");
    assertThat(faultsInTarget()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(Format.class)
  void aTableWithDeletedRowsIsASourceToo(Format format) throws Exception {
    use(format);
    createTarget("id BIGINT, name STRING" + HISTORY);
    sql(
        "CREATE TABLE given USING %s TBLPROPERTIES (%s, 'write.delete.mode'='merge-on-read')"
                .formatted(format.provider(), format.properties)
            + " AS SELECT id, concat('n', id % 7) AS name FROM range(9000)");
    sql("DELETE FROM given WHERE id % 3 = 0");
    String merge = MERGE.replace("files", "given");
    call("merge", merge + "as_of => '2026-01-01'");
    sql("UPDATE given SET name = 'other' WHERE id % 900 = 1");

    assertThat(call("merge", merge + "as_of => '2026-01-02'"))
        .containsExactly("6000|0|0|10|5990|0|0|0");
    assertThat(sql("SELECT id, name FROM tgt WHERE valid_to IS NULL"))
        .containsExactlyInAnyOrderElementsOf(sql("SELECT * FROM given"));
  }

  /** A stored row that the filter missed would be inserted a second time. */
  @Test
  void theFilterOfALargeBatchHasSeveralPartsAndPassesEachKey() throws Exception {
    use(Format.ICEBERG_2_MERGE_ON_READ);
    createTarget("id BIGINT, name STRING" + HISTORY);
    view("SELECT id, 'a' AS name FROM range(20000)", "parquet", "first");
    call("merge", MERGE + "as_of => '2026-01-01'");
    view("SELECT id % 10000 AS id, 'a' AS name FROM range(510000)", "parquet", "later");
    assertThat(call("merge", MERGE + "as_of => '2026-01-02'"))
        .containsExactly("510000|500000|0|0|10000|0|0|0");
  }

  private static String each(String column) {
    return IntStream.range(0, 120).mapToObj(column::formatted).collect(Collectors.joining(", "));
  }

  /** Makes the view files, and returns its one file. */
  private Path view(String query, String format, String name) throws IOException {
    Path folder = folder().resolve(name);
    lake.spark.sql(query).coalesce(1).write().format(format).save(folder.toString());
    lake.spark.read().format(format).load(folder.toString()).createOrReplaceTempView("files");
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.toString().endsWith("." + format)).findAny().get();
    }
  }

  private static void copy(Path from, Path to) {
    try {
      Files.copy(from, to, REPLACE_EXISTING);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
