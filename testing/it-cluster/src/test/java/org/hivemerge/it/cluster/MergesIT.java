package org.hivemerge.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

/** Merges whose functions travel to YARN's containers. */
class MergesIT extends ClusterTest {
  private static final String COLUMNS = "id INT, name STRING, region STRING";

  @Test
  void type1InsertsUpdatesAndDeletesAndAnEmptySourceChangesNothing() throws Exception {
    alice.run("CREATE TABLE tgt (id INT, name STRING, row_hash BIGINT)" + ACID);
    alice.run(
        "INSERT INTO tgt SELECT id, 'old', row_hash(id, 'old') FROM (SELECT explode(array(1, 2, 3)) AS id) ids");
    stage("id INT, name STRING, op STRING", "1|old|u", "2|new|u", "3|gone|d", "4|é|c", "4|é|c");
    String[] options = {"scd=1", "delete_when=op = 'd'", "new_columns=ignore"};

    assertThat(alice.merge(options)).isEqualTo("5|1|1|1|1|1|0|0");

    stage("id INT, name STRING, op STRING");
    assertThat(alice.merge(options)).isEqualTo("0|0|0|0|0|0|0|0");
    assertThat(target("id, name")).containsExactlyInAnyOrder("1|old", "2|new", "4|é");
  }

  @Test
  void type2KeepsTheHistoryOfSnapshotsAcrossPartitionsAndRefusesABadOne() throws Exception {
    alice.run(
        "CREATE TABLE tgt (id INT, name STRING%s) PARTITIONED BY (region STRING)%s"
            .formatted(HISTORY, ACID));
    stage(COLUMNS, "1|same|east", "2|moves|east", "3|gone|west");
    assertThat(mergeSnapshot("2026-01-01")).isEqualTo("3|0|3|0|0|0|0|0");

    stage(COLUMNS, "1|same|east", "2|moves|west", "4|new|north");
    assertThat(mergeSnapshot("2026-01-02")).isEqualTo("3|0|1|1|1|1|0|0");

    stage(COLUMNS, "1|one|east", "1|other|east", "2|moves|west", "4|new|north");
    assertThatThrownBy(() -> mergeSnapshot("2026-01-03"))
        .hasMessageContaining("MERGE_DUPLICATE_KEY");
    assertThat(target("id, name, region, valid_from, valid_to"))
        .containsExactlyInAnyOrder(
            "1|same|east|2026-01-01|NULL",
            "2|moves|east|2026-01-01|2026-01-02",
            "2|moves|west|2026-01-02|NULL",
            "3|gone|west|2026-01-01|2026-01-02",
            "4|new|north|2026-01-02|NULL");
  }

  private String mergeSnapshot(String day) throws Exception {
    return alice.merge("scd=2", "snapshot=true", "max_delete=50%", "as_of=" + day);
  }
}
