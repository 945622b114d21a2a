package org.hivemerge.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;

/** A target and a batch in which one key stays, one moves to another partition, and one is new. */
public final class Change {
  public static final String COUNTS = "3|0|1|1|1|0|0|0";

  private final HiveTest test;
  private final boolean history;

  public Change(HiveTest test, int type) throws Exception {
    this.test = test;
    history = type == 2;
    test.createTarget(
        HiveTest.ID_NAME + (history ? HiveTest.HISTORY : ", row_hash BIGINT"),
        "PARTITIONED BY (region STRING)");
    test.sql(
        "INSERT INTO tgt PARTITION (region = 'east') SELECT id, 'a', row_hash('east', id, 'a')"
            + (history ? ", DATE '2026-01-01', NULL" : "")
            + " FROM (SELECT explode(array(1, 2)) AS id) ids");
    test.stage(HiveTest.ID_NAME + ", region STRING", "1|a|east", "2|b|west", "3|c|east");
    test.options.putAll(HiveTest.parse("scd=" + type, "as_of=2026-01-02"));
  }

  public void assertNotMade() throws SQLException {
    assertRows(
        List.of("1|a|east", "2|a|east"),
        List.of("1|a|east|2026-01-01|NULL", "2|a|east|2026-01-01|NULL"));
  }

  public void assertMade() throws SQLException {
    assertRows(
        List.of("1|a|east", "2|b|west", "3|c|east"),
        List.of(
            "1|a|east|2026-01-01|NULL",
            "2|a|east|2026-01-01|2026-01-02",
            "2|b|west|2026-01-02|NULL",
            "3|c|east|2026-01-02|NULL"));
  }

  private void assertRows(List<String> type1, List<String> type2) throws SQLException {
    assertThat(test.target("id, name, region" + (history ? ", valid_from, valid_to" : "")))
        .containsExactlyInAnyOrderElementsOf(history ? type2 : type1);
  }
}
