package org.hivemerge.it.review;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.hivemerge.hive.client.HqlScript;
import org.hivemerge.it.Fault;
import org.hivemerge.it.Paused;
import org.hivemerge.it.Servers;
import org.hivemerge.sandbox.HiveSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** rollback.hql beside ledgers, erasures, failures and other writers. */
class RollbackIT extends ReviewTest {
  private static final String SINCE = "since=2026-01-02";

  @Test
  void whatCannotBeTakenBackIsRefusedWithWhatToDo() throws Exception {
    createTarget(ID_NAME + HISTORY);
    sql("CREATE TABLE latest (" + ID_NAME + ", row_hash BIGINT)" + ACID);

    assertThat(refusal("target=latest", "scd=", SINCE))
        .contains(
            "MERGE_BAD_TARGET",
            "type 1",
            "Restore it from Spark",
            "merge the right rows over the bad ones");
    assertThat(refusal()).contains("merge.since is not set");
    assertThat(refusal("since=2026-01-02 12:00")).contains("whole days", "such as 2026-01-02.");
    assertThat(refusal(SINCE, "until=2026-01-03"))
        .contains("merge.until belongs to another script");
    assertThat(refusal(SINCE, "valid_from=none")).contains("stores no starts");
    assertThat(refusal(SINCE, "first_from=1900-01-01"))
        .contains("merge.first_from hides which keys");
  }

  @Test
  @Tag("exhaustive")
  void onlyTheUndoneMergesOfALedgerRunAgain() throws Exception {
    createTarget(ID_NAME + HISTORY);
    Path rows = stage(ID_NAME);
    night("monday", rows, "2026-01-01", "1|a");
    night("tuesday", rows, "2026-01-02", "1|bad", "2|bad");
    assertThat(night("wednesday", rows, "2026-01-03", "2|bad")).isEqualTo("1|0|0|0|1|0|0|0");
    reconnect();
    List<Path> files = targetFiles();

    assertThat(run("rollback.hql", SINCE, "dry_run=true")).containsExactly("2|2|1|0");
    assertThat(targetFiles()).isEqualTo(files);
    assertThat(sql("SHOW TBLPROPERTIES tgt")).noneMatch(property -> property.contains("rollback"));
    assertThat(run("rollback.hql", SINCE)).containsExactly("2|2|1|0");

    assertThat(night("monday", rows, "2026-01-01", "1|a"))
        .as("skipped")
        .isEqualTo("1|0|1|0|0|0|0|0");
    write(rows, "1|b");
    useLedger(session, "tuesday");
    assertThat(mergeAloud("as_of=2026-01-02"))
        .anyMatch(line -> line.contains("was done before a rollback"))
        .endsWith("1|0|0|1|0|0|0|0");
    assertThat(night("wednesday", rows, "2026-01-03", "2|bad")).isEqualTo("1|0|1|0|0|0|0|0");
    assertThat(night("tuesday", rows, "2026-01-02", "1|b"))
        .as("skipped")
        .isEqualTo("1|0|0|1|0|0|0|0");
    assertThat(history())
        .containsExactlyInAnyOrder(
            "1|a|2026-01-01|2026-01-02", "1|b|2026-01-02|NULL", "2|bad|2026-01-03|NULL");

    run("rollback.hql", SINCE);
    merge("as_of=2026-01-02");
    assertThat(history())
        .as("in the session that has passed the step")
        .contains("1|b|2026-01-02|NULL");
  }

  @Test
  @Tag("exhaustive")
  void noErasedKeyComesBackAndNoIdIsGivenAgain() throws Exception {
    createTarget("id INT, sk BIGINT, valid_from DATE, valid_to DATE, cur BOOLEAN, writer STRING");
    options.putAll(
        parse(
            "hash=none",
            "version_id=sk",
            "current=cur",
            "written_by=writer",
            "open_end=9999-12-31"));
    sql(
        """
        INSERT INTO tgt VALUES
          (1, 11, '2026-01-01', '2026-01-05', false, 'old'), (2, 12, '2026-01-01', '2026-01-02', false, 'old'),
          (3, 13, '2026-01-01', '9999-12-31', true, 'old'), (4, 900, '2026-01-02', '9999-12-31', true, 'old')""");
    Path rows = stage("id INT", "1");
    assertThat(runForced("erase.hql", "hive_merge.apply"))
        .as("stops before its delete")
        .anyMatch(answer -> answer.contains("did not commit"));
    assertThat(refusal(SINCE, "open_end=none")).contains("merge.open_end is not set", "2 keys");
    session.setVariables("merge.", Map.of("run", "undo"));

    assertThat(run("rollback.hql", SINCE)).containsExactly("2|1|1|0");

    assertThat(target("id, sk, valid_to, cur, writer"))
        .containsExactlyInAnyOrder(
            "1|11|2026-01-05|false|old", "2|12|9999-12-31|true|undo", "3|13|9999-12-31|true|old");
    write(rows, "1", "5");
    assertThat(merge("as_of=2026-01-06")).isEqualTo("2|0|1|0|0|0|1|0");
    assertThat(sql("SELECT sk FROM tgt WHERE id = 5")).containsExactly("901");
  }

  @Test
  @Tag("exhaustive")
  void itIsCompletedByARerunAfterAnyFailedLineOrAnotherWriter() throws Exception {
    createTarget(ID_NAME + HISTORY);
    options.putAll(parse("sequence=happened", "first_from=1900-01-01"));
    Path rows =
        stage(
            ID_NAME + ", happened DATE", "1|a|2026-01-01", "1|bad|2026-01-02", "2|bad|2026-01-03");
    merge("oldest_event=2026-01-01");
    List<String> loaded = history();
    assertThat(refusal("since=2025-12-31")).contains("lies before 2026-01-01");

    for (String line : List.of("hive_merge.compare}", "hive_merge.note", "hive_merge.apply")) {
      assertThat(runForced("rollback.hql", line, SINCE))
          .as(line)
          .anyMatch(answer -> answer.contains("MERGE_CONFLICT"));
    }
    List<String> script = HqlScript.statements(Servers.script("rollback.hql"));
    int write = script.indexOf("${hivevar:hive_merge.apply}");
    setOptions(SINCE);
    session.runAll(script.subList(0, write));
    rival("UPDATE tgt SET name = name WHERE id = 2");
    assertThat(failure(() -> sql(script.get(write)))).contains("MERGE_CONFLICT");
    assertThat(history()).containsExactlyInAnyOrderElementsOf(loaded);
    assertThat(runForced("rollback.hql", "hive_merge.forget", SINCE))
        .anyMatch(answer -> answer.matches(".*MERGE_CONFLICT.*tgt has committed.*"));

    assertThat(run("rollback.hql", SINCE)).containsExactly("0|0|0|2");

    write(rows, "1|b|2026-01-02");
    merge();
    assertThat(history())
        .containsExactlyInAnyOrder("1|a|1900-01-01|2026-01-02", "1|b|2026-01-02|NULL");
  }

  @Test
  @Tag("exhaustive")
  void itHoldsTheLeaseAndRefusesToOpenAKeyTwice() throws Exception {
    createTarget("id INT, valid_from INT, valid_to INT", "PARTITIONED BY (region STRING)");
    options.put("hash", "none");
    sql("INSERT INTO tgt VALUES (1, 1, 9, 'a'), (1, 2, 3, 'a'), (2, 1, 9, 'a')");
    stage("id INT, region STRING", "3|a");
    assertThat(refusal("since=3")).contains("MERGE_BAD_TARGET", "1 key whose versions overlap");

    Paused<List<String>> rollback =
        new Paused<>(
            session, Fault.Point.BEFORE_COMMIT, "MERGE", () -> run("rollback.hql", "since=4"));
    try (HiveSession other = newSession()) {
      assertThat(ends(other)).containsExactlyInAnyOrder("1|9", "1|3", "2|9");
      assertThat(failure(() -> merge(other, "as_of=10"))).contains("MERGE_CONFLICT", "is writing");
    } finally {
      assertThat(rollback.resume()).containsExactly("2|0|2|0");
    }
    assertThat(ends(session)).containsExactlyInAnyOrder("1|NULL", "1|3", "2|NULL");
  }

  @Test
  @Tag("exhaustive")
  void timestampsNestedValuesBucketsAndAllSideTablesGoTogether() throws Exception {
    createTarget(
        "id STRING, part DECIMAL(3, 1), tags ARRAY<STRING>, sk BIGINT, row_hash BIGINT, valid_from TIMESTAMP, valid_to TIMESTAMP",
        "PARTITIONED BY (cur BOOLEAN) CLUSTERED BY (id) INTO 2 BUCKETS");
    options.putAll(
        parse(
            "key=id, part",
            "sequence=happened",
            "current=cur",
            "version_id=sk",
            "first_from=1900-01-01"));
    String columns = "id STRING, part DECIMAL(3, 1), tags ARRAY<STRING>, happened TIMESTAMP";
    Path rows =
        stage(
            columns,
            "a|1.5|x|2026-03-08 02:30:00",
            "a|1.5|\\N|2026-03-08 02:30:00.25",
            "a|1.5|y|2026-03-08 02:30:00.3",
            "new|1.5|x|2026-03-08 02:30:00.3",
            "gone|1.5|x|2026-01-01 00:00:00");
    merge();
    write(rows, "gone|1.5");
    run("erase.hql");
    List<String> ids = sql("SELECT sk FROM tgt WHERE id = 'a' AND valid_to IS NOT NULL");

    assertThat(
            show(
                    "changes.hql",
                    "since=2026-03-08T03:30:00.25+01:00",
                    "until=2026-03-08 02:30:00.300")
                .rows())
        .containsExactly("2026-03-08 02:30:00.25|update|(a, 1.5)|tags|[\"x\"]|NULL");
    assertThat(run("rollback.hql", "since=2026-03-08 02:30:00.3")).containsExactly("2|2|1|2");

    assertThat(target("id, tags, CAST(valid_from AS STRING), CAST(valid_to AS STRING), cur"))
        .containsExactlyInAnyOrder(
            "a|[\"x\"]|1900-01-01 00:00:00|2026-03-08 02:30:00.25|false",
            "a|NULL|2026-03-08 02:30:00.25|NULL|true");
    assertThat(target("sk")).hasSameElementsAs(ids);
    write(rows, "a|1.5|z|2026-03-08 02:30:00.3", "gone|1.5|x|2026-03-09 00:00:00");
    assertThat(show("diff.hql").rows()).containsExactly("update|(a, 1.5)|tags|NULL|[\"z\"]");
  }

  private static List<String> ends(HiveSession in) throws SQLException {
    return joined(in.run("SELECT id, valid_to FROM tgt"));
  }

  /** Merges in a session of its own. */
  private String night(String token, Path source, String asOf, String... rows) throws Exception {
    reconnect();
    useLedger(session, token);
    write(source, rows);
    return merge("as_of=" + asOf);
  }

  private String refusal(String... overrides) {
    return failure(() -> run("rollback.hql", overrides));
  }
}
