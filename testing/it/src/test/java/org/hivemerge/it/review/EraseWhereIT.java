package org.hivemerge.it.review;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.hivemerge.it.Fault;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.OnHivesTables;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** erase.hql with merge.where. DocsIT runs its ordinary use. */
public class EraseWhereIT extends HiveTest {
  @BeforeEach
  void createTable() throws Exception {
    createTarget("id STRING, email STRING" + HISTORY);
    options.remove("source");
  }

  @Test
  @Tag("exhaustive")
  @OnHivesTables
  void aPredicateFindsTheShortValueOfACharPartition() throws Exception {
    sql("CREATE TABLE zoned (id INT) PARTITIONED BY (zone CHAR(3))" + ACID);
    sql("INSERT INTO zoned PARTITION (zone = 'N') VALUES (1)");
    sql("INSERT INTO zoned PARTITION (zone = 'S') VALUES (2)");

    run("erase.hql", "target=zoned", "where=zone = 'N'");

    assertThat(sql("SELECT id FROM zoned")).containsExactly("2");
  }

  @Test
  void aPredicateThatCannotMeanAPersonIsRefused() throws Exception {
    assertThat(refusal("where='email' = 'email'")).contains("MERGE_BAD_OPTION", "names no column");
    assertThat(refusal("where=emial = 'a'")).contains("The nearest name is email");
    assertThat(refusal("where=email = 'a') OR (true")).contains("must be a SQL predicate");
    stage("id STRING");
    assertThat(refusal("where=email = 'a'", "source=src")).contains("both say which keys");
  }

  @Test
  @Tag("exhaustive")
  @OnHivesTables
  void anyVersionFindsItsKeyAndTheWholeKeyGoes() throws Exception {
    sql(
        "ALTER TABLE tgt SET TBLPROPERTIES ('merge.key'='id', 'merge.source'='src', 'merge.trim'='true')");
    options.remove("key");
    sql(
        """
        INSERT INTO tgt (id, email, valid_from, valid_to) VALUES
          (' 1', 'ann@example.org', '2026-01-01', '2026-02-01'), (' 1', 'new@example.org', '2026-02-01', NULL),
          ('1', 'bo@example.org', '2026-01-01', NULL), ('2', 'Ann@example.org', '2026-01-01', NULL), ('3', NULL, '2026-01-01', NULL)""");
    String ann = "where=lower(email) = 'ann@example.org'";

    assertThat(run("erase.hql", ann, "dry_run=true")).containsExactly("2|3|0|0");
    assertThat(target("id")).hasSize(5);
    assertThat(runAloud("erase.hql", ann))
        .anyMatch(line -> !isInHive() || line.startsWith("Found 2 keys with 3 rows."))
        .noneMatch(line -> line.contains("example.org"))
        .endsWith("2|3|0|1");

    assertThat(target("id")).containsExactlyInAnyOrder("1", "3");
    assertThat(sql("SELECT digest FROM tgt__erased"))
        .containsExactlyInAnyOrderElementsOf(
            sql("SELECT explode(array(row_hash128(' 1'), row_hash128('2')))"));
    assertThat(runAloud("erase.hql", ann, "dry_run=false"))
        .anyMatch(line -> line.startsWith("Warning: no row meets merge.where"));
    assertThat(failure(() -> run("readmit.hql", ann))).contains("cannot find keys that are erased");
  }

  @Test
  @Tag("exhaustive")
  void aPredicateFindsThoseWhoHaveOnlyRejectedRowsOrEvents() throws Exception {
    sql("CREATE TABLE fed (id INT, email STRING, n INT, row_hash BIGINT)" + ACID);
    options.putAll(parse("target=fed", "scd=1"));
    String[] feed = {
      "source=src", "sequence=seq", "patch=*", "max_rejected=1", "delete_when=n = '0'"
    };
    stage(
        "id STRING, email STRING, n STRING, seq INT",
        "1|ann@x|oops|1",
        "\\N|ann@x|1|1",
        "\\N|bo@x|1|1",
        "2|ann@x|1|1",
        "3|\\N|0|1",
        "4|cy@x|1|1",
        "4|\\N|2|2");
    merge(feed);
    sql("DELETE FROM fed WHERE id = 2");

    assertThat(run("erase.hql", "where=email IS NULL", "dry_run=true"))
        .as("an omitted value is no NULL")
        .containsExactly("0|0|0|0");
    assertThat(run("erase.hql", "where=email = 'ann@x' OR id IN (3, 9)").get(0))
        .startsWith("3|0|2|");

    assertThat(sql("SELECT source_row FROM fed__rejected"))
        .singleElement()
        .asString()
        .contains("bo@x");
    assertThat(sql("SELECT digest FROM fed__erased"))
        .containsExactlyInAnyOrderElementsOf(
            sql("SELECT explode(array(row_hash128(1), row_hash128(2), row_hash128(3)))"));
    assertThat(sql("SELECT id FROM fed")).containsExactly("4");
  }

  @Test
  @Tag("exhaustive")
  @OnHivesTables
  void theStatusIsTrueOnlyOfWhatItHasChecked() throws Exception {
    options.put("as_of", "2026-01-01");
    stage("id STRING, email STRING", "1|ann@x", "\\N|ann@x", "2|bo@x");
    merge("source=src", "max_rejected=50%");
    options.clear();
    options.put("target", "tgt");
    assertThat(refusal("where=id = '1'", "key=email")).contains("MERGE_BAD_OPTION");
    run("erase.hql", "where=id = '1'");
    compactAndClean();
    assertThat(run("erase-status.hql"))
        .containsExactly("1|false|" + database + ".tgt__rejected (rows without a readable key)");

    run("erase.hql", "where=email = 'ann@x'");
    compactAndClean();
    Path staged = hive.folder().resolve("warehouse/" + database + ".db/tgt/_spark_staging_7/rows");
    Files.createDirectories(staged.getParent());
    Files.writeString(staged, "ann@x");
    assertThat(run("erase-status.hql").get(0))
        .startsWith("1|false|")
        .endsWith("_spark_staging_7 (not checked)");

    Files.delete(staged);
    Files.delete(staged.getParent());
    assertThat(run("erase-status.hql", "where=id = '1'").get(0))
        .matches(
            "1\\|true\\|\\|1\\|20\\d\\d-.*\\|20\\d\\d-.*\\|%s.tgt, %<s.tgt__rejected"
                .formatted(database));
    assertThat(run("erase-status.hql", "where=id = '2'").get(0))
        .startsWith("0|false|" + database + ".tgt|1||");
    assertThat(failure(() -> run("erase-status.hql", "where=email = 'ann@x'")))
        .contains("must give the values of the key (id)");
  }

  private void compactAndClean() throws Exception {
    Fault.COMPACT.happen(hive);
    Fault.CLEAN.happen(hive);
  }

  private String refusal(String... overrides) {
    return failure(() -> run("erase.hql", overrides));
  }
}
