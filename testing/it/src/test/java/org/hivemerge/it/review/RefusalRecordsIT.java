package org.hivemerge.it.review;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.ledger.StepField;
import org.hivemerge.core.ledger.StepRecord;
import org.hivemerge.core.ledger.StepState;
import org.hivemerge.it.RerunTest;
import org.hivemerge.it.Servers;
import org.hivemerge.ledger.files.Ledger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Refusals in the ledger, and what a look at one run costs. */
class RefusalRecordsIT extends RerunTest {
  private static final String STEPS =
      "SELECT substr(step, 1, 7), state, code, source_rows FROM merge_steps WHERE run = 'night'";

  @BeforeEach
  void createTable() throws Exception {
    createTarget(ID_NAME + ", row_hash BIGINT");
    options.put("scd", "1");
  }

  @Test
  void evenBadOptionsAreRecordedButNoDryRunIs() throws Exception {
    sql("ALTER TABLE tgt SET TBLPROPERTIES ('merge.ledger'='" + ledger + "')");
    session.setVariables("merge.", Map.of("run", "night"));

    assertRefused("MERGE_BAD_OPTION", List.of("merge.sdc"), "sdc=2", "dry_run=true");
    assertThat(Path.of(ledger)).doesNotExist();
    assertRefused("MERGE_BAD_OPTION", List.of("merge.sdc"), "sdc=2");

    assertThat(asOperator(STEPS)).containsExactly("refusal|refused|MERGE_BAD_OPTION|NULL");
  }

  @Test
  @Tag("exhaustive")
  void aRefusalHoldsNoValueAndNeitherUsesUpNorFreesItsToken() throws Exception {
    Path rows = stage(ID_NAME, "4711|secret", "4711|other", "2|b");
    useLedger(session, "night");

    assertRefused("MERGE_DUPLICATE_KEY", List.of("4711"));

    assertThat(asOperator(STEPS)).containsExactly("refusal|refused|MERGE_DUPLICATE_KEY|3");
    assertThat(recordFiles())
        .singleElement()
        .satisfies(
            file ->
                assertThat(Files.readString(file, ISO_8859_1))
                    .contains("MERGE_DUPLICATE_KEY")
                    .doesNotContain("4711", "secret"));
    write(rows, "1|a");
    assertThat(merge()).isEqualTo("1|0|1|0|0|0|0|0");
    assertThat(asOperator(STEPS))
        .containsExactlyInAnyOrder("refusal|settled|MERGE_DUPLICATE_KEY|3", "merge t|done|NULL|1");

    reconnect();
    useLedger(session, "night");
    write(rows, "1|another batch");
    assertRefused("MERGE_STEP_CHANGED", List.of("another batch"));
    assertThat(asOperator(STEPS))
        .containsExactlyInAnyOrder("refusal|refused|MERGE_STEP_CHANGED|1", "merge t|done|NULL|1");
    write(rows, "1|a");
    assertWritesNothing("1|0|1|0|0|0|0|0");
    assertThat(asOperator(STEPS)).contains("refusal|settled|MERGE_STEP_CHANGED|1");
  }

  @ParameterizedTest
  @CsvSource({"DONE, , 1", "REFUSED, MERGE_NULL_KEY, 2"})
  void onlyARefusalNeedsTheSecondFormat(StepState state, ErrorCode code, String format)
      throws Exception {
    Ledger records = new Ledger(ledger, new Configuration());
    StepRecord record =
        StepRecord.blank("night", "load").with(StepField.CODE, code).next(state, Instant.EPOCH);

    records.publish(record);

    assertThat(records.last("night", "load")).isEqualTo(record);
    Path copy = Files.createTempDirectory(hive.folder(), "record");
    Files.copy(recordFiles().get(0), copy.resolve("1.orc"));
    sql(
        "CREATE EXTERNAL TABLE record (`format` BIGINT) STORED AS ORC LOCATION '"
            + copy.toUri()
            + "'");
    assertThat(sql("SELECT * FROM record")).containsExactly(format);
  }

  /** Reading a folder moves its time of access, if that lies before its last change. */
  @Test
  void aQueryForOneRunListsNoOtherRun() throws Exception {
    Ledger records = new Ledger(ledger, new Configuration());
    records.requireWritable();
    Stream.of("night", "other")
        .forEach(
            run ->
                records.publish(StepRecord.blank(run, "load").next(StepState.DONE, Instant.EPOCH)));
    BasicFileAttributeView other =
        Files.getFileAttributeView(
            Path.of(records.folderOf("other").toUri()), BasicFileAttributeView.class);
    FileTime never = FileTime.from(Instant.EPOCH);
    useLedger(session, "");
    session.runScript(Servers.script("ledger.hql"));
    other.setTimes(null, never, null);

    assertThat(sql(STEPS)).containsExactly("load|done|NULL|NULL");

    assertThat(other.readAttributes().lastAccessTime()).isEqualTo(never);
    assertThat(sql("EXPLAIN SELECT count(*) FROM merge_steps"))
        .as("the guessed size is never an answer")
        .anyMatch(line -> line.contains("TableScan"));
    assertThat(sql("SELECT run FROM merge_steps")).hasSize(2);
    assumeThat(other.readAttributes().lastAccessTime())
        .as("the file system notes accesses")
        .isNotEqualTo(never);
  }
}
