package org.hivemerge.it.spark.merges;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.hivemerge.it.Happening;
import org.hivemerge.it.Servers;
import org.hivemerge.it.spark.rig.BothEnginesTest;
import org.hivemerge.sandbox.spark.SparkClient;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Hive and both Sparks take turns at one table. */
class TakingTurnsIT extends BothEnginesTest {
  private static final int BATCHES = 9;

  @ParameterizedTest(name = "type {0}, with values in the memory: {1}")
  @CsvSource({"2, false", "1, false", "2, true", "1, true"})
  void eachRandomBatchGoesToAnyEngine(int type, boolean withValues) throws Exception {
    createTarget(
        type == 2 ? "sk BIGINT, " + NUMBERED : ID_NAME + ", row_hash BIGINT",
        type == 2 ? "CLUSTERED BY (id) INTO 2 BUCKETS" : "");
    options.putAll(
        parse(
            "scd=" + type,
            "sequence=seq, lsn",
            "delete_when=op = 'D'",
            type == 2 ? "version_id=sk" : "version_id="));
    Random random = new Random(2 * type + (withValues ? 1 : 0));
    List<Runner> runners =
        new ArrayList<>(
            IntStream.range(0, BATCHES)
                .mapToObj(i -> List.of(Runner.values()).get(i % 3))
                .toList());
    Collections.shuffle(runners, random);
    Path rows = stage(Happening.COLUMNS);
    Set<Happening> seen = new HashSet<>();

    List<List<Happening>> batches = Happening.inBatches(500, BATCHES, random);
    for (int i = 0; i < BATCHES; i++) {
      if (i == BATCHES / 2) {
        compact("tgt", "major");
        compact("tgt__events", "minor");
      }
      write(rows, Happening.rows(batches.get(i)));
      seen.addAll(batches.get(i));
      use(runners.get(i));
      // No row omits its name, so the model stays the same.
      merge(withValues && i > 0 ? "patch=name" : "patch=");

      List<String> table = type == 2 ? history() : target("id, name");
      assertThat(table.stream().sorted().toList())
          .as("batch %d in %s", i, runners.get(i))
          .isEqualTo(Happening.model(seen, type));
      assertThat(faultsInTarget()).isEmpty();
    }
  }

  @Tag("core")
  @Test
  void aTokenThatOneEngineCompletedIsSkippedByTheOther() throws Exception {
    createTarget(NUMBERED);
    options.putAll(parse("source=", "step=load"));
    Path rows = stage(ID_NAME, "1|a", "1|a");
    useLedger("monday");
    merge("source=src", "as_of=1");
    write(rows, "1|b");
    useLedger("tuesday");
    use(Runner.SPARK3);
    assertThat(merge("as_of=2")).isEqualTo("1|0|0|1|0|0|0|0");

    use(Runner.HIVE);
    assertThat(mergeAloud("source=src", "as_of=2"))
        .anyMatch(line -> line.contains("is skipped"))
        .endsWith("1|0|0|1|0|0|0|0");
    assertRefused("MERGE_STEP_CHANGED", List.of("other options"), "source=src", "as_of=3");
    use(Runner.SPARK4);
    useLedger("monday");
    assertRefused("MERGE_STEP_CHANGED", List.of("another batch"), "as_of=1");
    write(rows, "1|a");
    assertRefused("MERGE_STEP_CHANGED", List.of("other options"), "as_of=3");
    assertThat(mergeAloud("as_of=1"))
        .anyMatch(line -> line.contains("is skipped"))
        .endsWith("2|1|1|0|0|0|0|0");
    assertThat(history()).containsExactlyInAnyOrder("1|a|1|2", "1|b|2|NULL");
  }

  @Test
  void sparksRefusalsAreInTheLedgerAndLeaveTheTokenFree() throws Exception {
    createTarget(NUMBERED);
    options.put("as_of", "1");
    useLedger("monday");
    session.setVariables("merge.", Map.of("ledger", options.get("ledger")));
    session.runScript(Servers.script("ledger.hql"));
    String refusals =
        "SELECT state, code, source_rows FROM merge_steps WHERE step LIKE 'refusal %'";
    Path rows = stage(ID_NAME, "1|a", "1|b");
    use(Runner.SPARK3);

    assertRefused("MERGE_DUPLICATE_KEY", List.of("1"), "dry_run=true");
    assertThat(sql(refusals)).isEmpty();
    assertRefused("MERGE_BAD_OPTION", List.of("scd"), "scd=3");
    assertThat(sql(refusals)).containsExactly("refused|MERGE_BAD_OPTION|NULL");
    assertRefused("MERGE_DUPLICATE_KEY", List.of("1"));
    assertThat(sql(refusals)).containsExactly("refused|MERGE_DUPLICATE_KEY|2");

    write(rows, "1|a");
    assertThat(merge()).isEqualTo("1|0|1|0|0|0|0|0");
    assertThat(sql(refusals)).containsExactly("settled|MERGE_DUPLICATE_KEY|2");
  }

  @Test
  void aTokenThatARollbackHasUndoneRunsAgainInSpark() throws Exception {
    createTarget(NUMBERED);
    Path rows = stage(ID_NAME, "1|a");
    use(Runner.SPARK4);
    merge("as_of=1");
    write(rows, "1|bad");
    useLedger("tuesday");
    merge("as_of=2");

    run("rollback.hql", "since=2", "run=", "ledger=");

    assertThat(history()).containsExactly("1|a|1|NULL");
    write(rows, "1|mended");
    use(Runner.SPARK3);
    assertThat(mergeAloud("as_of=2"))
        .anyMatch(line -> line.contains("rollback"))
        .endsWith("1|0|0|1|0|0|0|0");
    assertThat(history()).containsExactlyInAnyOrder("1|a|1|2", "1|mended|2|NULL");
  }

  @Test
  void aProgramsSecondMergeIsAStepOfItsOwnAndItsRerunSkipsBoth() throws Exception {
    createTarget(ID_NAME + ", row_hash BIGINT");
    options.putAll(parse("scd=1", "source="));
    useLedger("monday");
    for (SparkClient program : List.of(spark3, spark4)) {
      assertThat(mergeQuery(program, "SELECT 1 AS id, 'a' AS name"))
          .containsExactly("1|0|1|0|0|0|0|0");
      assertThat(mergeQuery(program, "SELECT id, concat(name, '+') AS name FROM tgt"))
          .containsExactly("1|0|0|1|0|0|0|0");
    }

    assertThat(target("name")).containsExactly("a+");
  }

  @ParameterizedTest
  @CsvSource({"HIVE, SPARK4", "SPARK3, HIVE"})
  void anErasedKeyStaysOutInTheOtherEngine(Runner eraser, Runner merger) throws Exception {
    createTarget(NUMBERED);
    options.put("sequence", "seq");
    Path rows = stage(ID_NAME + ", seq INT", "1|a|1", "2|a|1");
    use(merger);
    merge();
    write(rows, "1|a|1");
    use(eraser);
    if (eraser != Runner.HIVE) {
      assertThatThrownBy(() -> run("erase.hql", "where=id = 2"))
          .hasMessageContainingAll("MERGE_BAD_OPTION", "merge.where");
    }
    assertThat(run("erase.hql")).containsExactly("1|1|1|2");

    write(rows, "1|b|2", "2|b|2");
    use(merger);
    assertThat(merge()).isEqualTo("2|0|0|1|0|0|1|0");
    assertThat(history()).containsExactlyInAnyOrder("2|a|1|2", "2|b|2|NULL");
  }

  /** An event that comes again with other cells than the memory's would be a tie. */
  @Test
  void bothRememberEveryKindOfValueAlike() throws Exception {
    String columns =
        "id INT, b BOOLEAN, f FLOAT, d DOUBLE, n DECIMAL(8,3), c CHAR(4), raw BINARY, day DATE, seen TIMESTAMP,"
            + " tags ARRAY<DECIMAL(4,2)>, scores MAP<STRING,TIMESTAMP>, place STRUCT<x:BOOLEAN,y:STRING>";
    stage(
        columns + ", seq INT",
        "1|true|0.1|-0.0|1.5|é |AP8=|1500-01-01|2026-03-08 02:30:00.120|1.10\2\\N|z\0032026-01-01 00:00:00\2a\3\\N|false\2|1");
    options.putAll(parse("scd=1", "sequence=seq", "patch=*"));
    Set<List<String>> memories = new HashSet<>();
    for (Runner runner : Runner.values()) {
      sql("CREATE TABLE %s_tgt (%s, row_hash BIGINT)%s".formatted(runner, columns, ACID));
      use(runner);
      merge("target=" + runner + "_tgt");
      memories.add(
          sql(
              "SELECT key_digest, event_order, event_hash, hex(event_values) FROM %s_tgt__events"
                  .formatted(runner)));
    }

    assertThat(memories).singleElement().satisfies(memory -> assertThat(memory).hasSize(1));
    sql("ALTER TABLE spark3_tgt CHANGE n n DECIMAL(12,6)");
    use(Runner.HIVE);
    assertThat(merge("target=spark3_tgt")).isEqualTo("1|0|0|0|1|0|0|0");
  }
}
