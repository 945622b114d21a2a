package org.hivemerge.it.scripts;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.hivemerge.it.Fault;
import org.hivemerge.it.Fault.Point;
import org.hivemerge.it.HiveTest.Interruption;
import org.hivemerge.it.OnHivesTables;
import org.hivemerge.it.OnlyInHive;
import org.hivemerge.it.RerunTest;
import org.hivemerge.it.Servers;
import org.hivemerge.sandbox.HiveSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

public class ErasureIT extends RerunTest {
  @Test
  @Tag("core")
  @OnHivesTables
  void everyVersionGoesAndAReplayDoesNotBringTheKeyBack() throws Exception {
    createTarget(ID_NAME + ", row_hash BIGINT, valid_from BIGINT, valid_to BIGINT");
    options.put("sequence", "seq");
    stage(ID_NAME + ", seq BIGINT", "1|a|1", "1|b|2", "2|a|1");
    merge();
    sql("CREATE VIEW person AS SELECT id, 'unread' AS seq FROM tgt WHERE name = 'b'");

    assertThat(erase("source=person", "dry_run=true")).isEqualTo("1|2|2|0");
    assertThat(sql("SHOW TABLES")).doesNotContain("tgt__erased");
    assertThat(erase("source=person")).isEqualTo("1|2|2|2");
    assertThat(history()).containsExactly("2|a|1|NULL");
    assertWritesNothing("3|0|0|0|1|0|2|0");
    assertRefused(
        "MERGE_BAD_OPTION",
        List.of("Erased keys would come back"),
        "key=id, name",
        "redefine=true");

    sql("CREATE VIEW pardoned AS SELECT 1 AS id");
    assertThat(run("readmit.hql", "source=pardoned")).containsExactly("1");
    merge();
    assertThat(history()).containsExactlyInAnyOrder("1|a|1|2", "1|b|2|NULL", "2|a|1|NULL");
  }

  @Test
  @OnHivesTables
  @Tag("exhaustive")
  void afterTheCompactorNoFileHoldsAnErasedValue() throws Exception {
    createTarget("email STRING, secret STRING, row_hash BIGINT", "PARTITIONED BY (city STRING)");
    options.putAll(parse("scd=1", "key=email", "sequence=seq"));
    Path rows =
        stage(
            "email STRING, secret STRING, city STRING, seq INT",
            "ann@x|ann-1|oslo|1",
            "bob@x|bob-1|oslo|1",
            "cy@x|cy-1|lima|1");
    merge();
    // Queries no longer see Ann in Oslo, and Lima has hidden rows of another key only.
    write(rows, "ann@x|ann-2|\\N|2", "cy@x|cy-2|lima|2");
    merge();
    sql("CREATE VIEW listed AS SELECT 'ann@x' AS email");
    String digest = sql("SELECT row_hash128('ann@x')").get(0);
    assertThat(valuesOnDisk()).contains("ann@x", "ann-1", "ann-2", digest);

    assertThat(erase("source=listed")).isEqualTo("1|1|1|3");
    assertThat(sql("SHOW COMPACTIONS"))
        .filteredOn(row -> row.contains("|" + database + "|"))
        .extracting(row -> row.replaceAll(".*?\\|(tgt\\w*)\\| ?(.*?) ?\\|(\\w+)\\|.*", "$1 $2 $3"))
        .containsExactlyInAnyOrder(
            "tgt city=oslo MAJOR",
            "tgt city=__HIVE_DEFAULT_PARTITION__ MAJOR",
            "tgt__events --- MAJOR");
    Fault.COMPACT.happen(hive);
    assertThat(status()).startsWith("1|false|").contains("tgt city=oslo", "tgt__events");
    Fault.CLEAN.happen(hive);

    assertThat(status()).isEqualTo("1|true|");
    assertThat(valuesOnDisk()).contains("bob-1", "cy-1", "cy-2").doesNotContain("ann", digest);
    assertThat(target("secret")).containsExactlyInAnyOrder("bob-1", "cy-2");
  }

  @Test
  @Tag("exhaustive")
  @OnHivesTables
  void valuesLeaveTheMemoryAndTheRejectedRowsToo() throws Exception {
    createTarget("email STRING, secret STRING, n INT, row_hash BIGINT");
    options.putAll(
        parse("scd=1", "key=email", "sequence=seq", "patch=*", "max_rejected=0.5", "trim=true"));
    Path rows =
        stage(
            "email STRING, secret STRING, n STRING, seq INT", "ann@x|ann-1|1|1", "bob@x|bob-1|1|1");
    merge();
    write(rows, "ann@x|ann-2|oops|2", "bob@x|bob-2|2|2");
    merge();
    assertThat(valuesOnDisk()).contains("ann-1", "ann-2");
    sql("CREATE VIEW listed AS SELECT ' ann@x ' AS email");

    assertThat(erase("source=listed")).isEqualTo("1|1|1|3");
    assertThat(status()).contains("tgt__events", "tgt__rejected");
    Fault.COMPACT.happen(hive);
    Fault.CLEAN.happen(hive);

    assertThat(status()).isEqualTo("1|true|");
    assertThat(valuesOnDisk()).contains("bob-2").doesNotContain("ann");
    assertThat(sql("SELECT CAST(event_values AS STRING) FROM tgt__events"))
        .containsExactly("*5:bob-21:2*");
  }

  @Test
  @OnlyInHive
  @Tag("exhaustive")
  void eachRerunTakesUpWhereTheLastOneStopped() throws Exception {
    createTarget(ID_NAME + ", row_hash BIGINT");
    options.putAll(parse("scd=1", "sequence=seq"));
    stage(ID_NAME + ", seq INT", "1|a|1", "2|b|1");
    merge();
    sql("CREATE VIEW person AS SELECT id FROM tgt WHERE name = 'a'");
    resumable("night");

    for (String write :
        List.of(
            "MERGE INTO `%s`.`tgt__erased`",
            "MERGE INTO `%s`.`tgt__events`", "MERGE INTO `%s`.`tgt`")) {
      Fault.ABORT.inject(session, Point.BEFORE_COMMIT, write.formatted(database));
      assertThat(failure(() -> erase("source=person"))).contains("aborted");
      assertThat(target("id")).containsExactlyInAnyOrder("1", "2");
    }
    Fault.FAIL.inject(session, Point.COMMITTED, "MERGE INTO `%s`.`tgt`".formatted(database));
    assertThat(failure(() -> erase("source=person"))).contains("injected fault");

    assertThat(erase("source=person")).as("the view is empty by now").isEqualTo("0|0|0|2");
    assertThat(target("id")).containsExactly("2");
    assertThat(sql("SELECT digest FROM tgt__erased")).isEqualTo(sql("SELECT row_hash128(1)"));
  }

  @Test
  @OnlyInHive
  @Tag("exhaustive")
  void aMergeThatHasComparedDoesNotOutrunAnErasure() throws Exception {
    createTarget(ID_NAME + ", row_hash BIGINT");
    options.put("scd", "1");
    stage(ID_NAME, "1|a");
    Interruption erasure =
        () -> {
          try (HiveSession officer = newSession()) {
            setOptions(officer);
            officer.runScript(Servers.script("erase.hql"));
          }
        };

    assertThat(failure(() -> mergeInterrupted("hive_merge.apply", erasure)))
        .contains("MERGE_CONFLICT", "tgt__erased changed");
    assertThat(target("id")).isEmpty();
  }

  @Test
  @OnHivesTables
  void aBadListErasesNothingAndItsRefusalNamesNoKey() throws Exception {
    createTarget(ID_NAME + ", row_hash BIGINT");
    Path rows = stage("id STRING", "1", "4711.5");
    assertThat(failure(this::erase)).contains("MERGE_LOSSY_CAST", "1 key").doesNotContain("4711");
    write(rows, "1", "\\N");
    assertThat(failure(this::erase)).contains("MERGE_NULL_KEY");

    assertThat(sql("SHOW TABLES")).containsExactlyInAnyOrder("src", "tgt");
    assertThat(status()).isEqualTo("0|true|");
  }

  /** Returns the listed keys, their rows and events, and the compactions requested. */
  private String erase(String... overrides) throws Exception {
    return run("erase.hql", overrides).get(0);
  }

  private String status() throws Exception {
    return run("erase-status.hql", "source=").get(0);
  }

  /**
   * Every value of every ORC file under the target and its memory, whether queries see it or not.
   */
  private String valuesOnDisk() throws IOException {
    StringBuilder values = new StringBuilder();
    try (Stream<Path> files = Files.walk(hive.folder().resolve("warehouse/" + database + ".db"))) {
      for (Path file :
          files
              .filter(
                  path ->
                      path.getFileName().toString().startsWith("bucket_")
                          && !path.toString().contains("tgt__erased"))
              .toList()) {
        try (Reader reader =
                OrcFile.createReader(
                    new org.apache.hadoop.fs.Path(file.toUri()),
                    OrcFile.readerOptions(new Configuration()));
            RecordReader rows = reader.rows()) {
          for (var batch = reader.getSchema().createRowBatch(); rows.nextBatch(batch); ) {
            values.append(batch);
          }
        }
      }
    }
    return values.toString();
  }
}
