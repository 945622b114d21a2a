package org.hivemerge.it.review;

import static org.assertj.core.api.Assertions.assertThat;

import org.hivemerge.it.HiveTest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** erase.hql with merge.where. DocsIT runs its ordinary use. */
class EraseWhereIT extends HiveTest {
  @BeforeEach
  void createTable() throws Exception {
    createTarget("id STRING, email STRING" + HISTORY);
    options.remove("source");
  }

  @Test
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
    assertThat(refusal("where=email = 'a'", "source=src")).contains("Set one of them");
  }

  @Test
  @Tag("exhaustive")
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
    assertThat(runForced("erase.hql", "", ann))
        .anyMatch(line -> line.startsWith("Found 2 keys with 3 rows."))
        .noneMatch(line -> line.contains("example.org"))
        .endsWith("2|3|0|1");

    assertThat(target("id")).containsExactlyInAnyOrder("1", "3");
    assertThat(sql("SELECT digest FROM tgt__erased"))
        .containsExactlyInAnyOrderElementsOf(
            sql("SELECT explode(array(row_hash128(' 1'), row_hash128('2')))"));
    assertThat(runForced("erase.hql", "", ann, "dry_run=false"))
        .contains("Warning: no row meets merge.where");
    assertThat(failure(() -> run("readmit.hql", ann))).contains("cannot find keys that are erased");
  }

  private String refusal(String... overrides) {
    return failure(() -> run("erase.hql", overrides));
  }
}
