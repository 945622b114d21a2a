package org.hivemerge.it.releases;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.hivemerge.embedded.HqlScript;
import org.hivemerge.it.Change;
import org.hivemerge.it.Servers;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each script of the release runs with today's jar. */
class ReleasedScriptsIT extends ReleasedTest {
  @BeforeEach
  void install() throws Exception {
    installAsReleased();
  }

  @Test
  void aResumableMergeIsRecordedSkippedAndPruned() throws Exception {
    Change change = new Change(this, 2);
    for (String ranOrSkipped : List.of("r", "s")) {
      runReleased("resumable.hql", "run=night", "ledger=" + ledger);
      assertThat(script("CREATE TABLE log (id INT)")).isEqualTo(ranOrSkipped);
      assertThat(runReleased("merge.hql")).containsExactly(Change.COUNTS);
    }
    change.assertMade();

    installAsReleased();
    runReleased("ledger.hql", "ledger=" + ledger);
    assertThat(sql("SELECT run, state, inserted, updated FROM merge_steps"))
        .containsExactlyInAnyOrder("night|done|NULL|NULL", "night|done|1|1");

    for (Path record : recordFiles()) {
      Files.setLastModifiedTime(record, FileTime.from(Instant.parse("2020-01-01T00:00:00Z")));
    }
    sql("SET hivevar:prune.before=2020-02-01");
    runReleased("prune.hql");
    assertThat(sql("SELECT run FROM merge_steps")).isEmpty();
  }

  @Test
  @Tag("exhaustive")
  void eventsAreMergedErasedAndReadmitted() throws Exception {
    loadWithMemory(2);
    useSequence(2);
    stageLateEvents();
    runReleased("merge.hql");
    assertLateEventsLanded(2);

    stageEvents("1|c|25|1");
    assertThat(runReleased("erase.hql")).containsExactly("1|3|3|2");
    assertThat(target("id")).doesNotContain("1").hasSize(7);
    assertThat(runReleased("erase-status.hql"))
        .as("no compactor has run")
        .singleElement()
        .asString()
        .startsWith("2|false|");

    assertThat(runReleased("readmit.hql")).containsExactly("1");
    stageEvents("1|c|25|1", "4|c|25|1");
    assertThat(runReleased("merge.hql")).containsExactly("2|0|1|0|0|0|1|0");
    assertThat(versions(2)).contains("1|c|25|NULL").hasSize(8);
  }

  @Test
  @Tag("exhaustive")
  void aMergeReplacesTheMemoryOfAnEarlierTarget() throws Exception {
    load("type2_sequence");
    useSequence(2);
    stageEvents("2|a|07|1");

    assertThat(runReleased("merge.hql")).containsExactly("1|0|1|0|0|0|0|0");
    assertThat(versions(2)).as("the delete is forgotten").contains("2|a|7|NULL");
    assertThat(sql("SELECT day(event_time) FROM tgt__events")).containsExactly("7");
  }

  @Test
  @Tag("exhaustive")
  void repairAndRehashMendWhatCheckFinds() throws Exception {
    load("type2_snapshot");
    sql(
        """
        INSERT INTO tgt VALUES
          (1, 'twin', row_hash(1, 'twin'), '2026-01-01', NULL), (4, 'a', 7, '2026-01-01', NULL)""");
    assertThat(faults()).containsExactly("overlap|1|1", "stale_hash|1|4", "two_open_rows|1|1");

    assertThat(runReleased("rehash.hql")).containsExactly("1");
    session.setVariables(
        "repair.", parse("target=tgt", "key=id", "hash=row_hash", "valid_to=valid_to"));
    session.runScript(releasedScript("repair.hql"));

    assertThat(target("id, name, row_hash = row_hash(id, name)"))
        .containsExactlyInAnyOrder("1|a|true", "2|a|true", "3|a|true", "4|a|true");
  }

  @Test
  @Tag("exhaustive")
  void permanentFunctionsWriteAPlanThatRuns() throws Exception {
    Change change = new Change(this, 1);
    connectWithoutFunctions();
    runReleased("install-permanent.hql", "jar=" + Servers.JAR.toUri());

    List<String> plan = HqlScript.statements(runReleased("plan.hql").get(0));

    assertThat(joined(session.runAll(plan))).containsExactly(Change.COUNTS);
    change.assertMade();
  }

  @ParameterizedTest(name = "type {0}, {1}")
  @CsvSource({"1, simplified", "2, complete"})
  @Tag("exhaustive")
  void theRecipeMerges(int type, String dispatch) throws Exception {
    Change change = new Change(this, type);
    session.setVariables(
        "recipe.",
        parse(
            "target=tgt",
            "source=src",
            "key=id",
            "hash=row_hash",
            "row=id, name, row_hash(region, id, name), "
                + (type == 2 ? "DATE '2026-01-02', NULL, region" : "region"),
            "valid_to=" + (type == 2 ? "valid_to" : "NULL"),
            "as_of=DATE '2026-01-02'",
            "created=id",
            "since=3"));

    runInOrder(
        "recipe/transform.hql",
        "recipe/dispatch-" + dispatch + ".hql",
        "recipe/upsert-type" + type + ".hql");

    change.assertMade();
  }

  @Test
  @Tag("exhaustive")
  void theDriversExampleMerges() throws Exception {
    runInOrder("examples/drivers.hql", "merge.hql");

    assertThat(sql("SELECT id, city, ratings FROM drivers"))
        .containsExactlyInAnyOrder("2|oslo|5", "3|lima|4", "4|lima|2");
  }

  @Test
  @Tag("exhaustive")
  void theDriversExampleDeletesByTheStoredCity() throws Exception {
    runInOrder("examples/drivers.hql", "examples/drivers-by-stored-city.hql", "merge.hql");

    assertThat(sql("SELECT id, city, ratings FROM drivers"))
        .containsExactlyInAnyOrder("2|oslo|5", "4|lima|2");
  }

  @Test
  @Tag("exhaustive")
  void theDebeziumExampleMerges() throws Exception {
    sql(
        "CREATE TABLE customer (%s, row_hash BIGINT, valid_from TIMESTAMP, valid_to TIMESTAMP)%s"
            .formatted(ID_NAME, ACID));
    stage(
        "message STRING",
        """
        {"op":"c","after":{"id":1,"name":"a"},"source":{"ts_ms":1767225600000,"lsn":1}}""",
        """
        {"op":"d","before":{"id":1},"source":{"ts_ms":1767225660000,"lsn":2}}""");
    sql("CREATE VIEW customer_topic AS SELECT * FROM src");

    runInOrder("examples/debezium.hql", "merge.hql");

    assertThat(
            sql(
                "SELECT id, name, CAST(valid_from AS STRING), CAST(valid_to AS STRING) FROM customer"))
        .containsExactly("1|a|2026-01-01 00:00:00|2026-01-01 00:01:00");
  }

  /** Runs scripts with the variables as they are. */
  private void runInOrder(String... scripts) throws Exception {
    for (String script : scripts) {
      session.runScript(releasedScript(script));
    }
  }

  /** Runs check.hql, and returns the rows of its audit. */
  private List<String> faults() throws Exception {
    setOptions();
    List<String> rows = new ArrayList<>();
    for (String statement : HqlScript.statements(releasedScript("check.hql"))) {
      List<String> answer = sql(statement);
      if (statement.contains("hive_merge.audit")) {
        rows.addAll(answer);
      }
    }
    return rows;
  }
}
