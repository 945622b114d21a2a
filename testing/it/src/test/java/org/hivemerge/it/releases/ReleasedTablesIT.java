package org.hivemerge.it.releases;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Today's scripts continue the targets and side tables that each release wrote. */
class ReleasedTablesIT extends ReleasedTest {
  @ParameterizedTest
  @ValueSource(strings = {"b7be772", "7c37b04"})
  @Tag("exhaustive")
  void aTableWithoutSideTablesGoesOn(String release) throws Exception {
    stage(ID_NAME, "1|a", "2|b", "4|a");
    load(release, "type1");
    assertThat(merge("scd=1")).isEqualTo("3|0|1|1|1|0|0|0");
    assertThat(target("id, name")).containsExactlyInAnyOrder("1|a", "2|b", "3|a", "4|a");

    sql("DROP TABLE tgt");
    load(release, "type2_snapshot");
    assertThat(merge("snapshot=true", "max_delete=0.5", "as_of=2026-01-02"))
        .isEqualTo("3|0|1|1|1|1|0|0");
    assertThat(history())
        .containsExactlyInAnyOrder(
            "1|a|2026-01-01|NULL",
            "2|a|2026-01-01|2026-01-02",
            "2|b|2026-01-02|NULL",
            "3|a|2026-01-01|2026-01-02",
            "4|a|2026-01-02|NULL");
  }

  @Test
  void aDimensionGoesOnAfterItsRollbackWithAllItsSideTablesAndItsLedger() throws Exception {
    copyLedger(RELEASES.resolve("7c37b04/ledger"));
    assertThat(
            asOperator("SELECT run, state, rejected, code FROM merge_steps WHERE run <> 'tuesday'"))
        .satisfiesExactlyInAnyOrder(
            row -> assertThat(row).isEqualTo("monday|done|1|NULL"),
            row -> assertThat(row).matches("wednesday\\|refused\\|\\w+\\|MERGE_BAD_OPTION"));
    sql("CREATE DATABASE released_dimension");
    sql("USE released_dimension");
    loadWithMemory("7c37b04", "dimension");
    stage(
        ID_NAME + ", city STRING, seq INT",
        "1|\\N|Bergen|10",
        // Before a remembered patch that omits the name.
        "2|Bob|\\N|7",
        // An erased key, and a row to set aside.
        "4|Di|Pune|10",
        "\\N|Flo|Kiev|10");
    // The rollback has undone this run's merge.
    useLedger(session, "tuesday");

    assertThat(merge("version_id=sk", "sequence=seq", "patch=*", "max_rejected=50%"))
        .isEqualTo("4|0|0|2|0|0|1|1");

    assertThat(target("id, name, city, valid_from, valid_to, least(sk, 6)"))
        .as("the ids up to 5 were given before")
        .containsExactlyInAnyOrder(
            "1|Ann|Oslo|5|10|1",
            "1|Ann|Bergen|10|NULL|6",
            "2|Bo|Lima|5|7|2",
            "2|Bob|Lima|7|NULL|6");
    assertThat(sql("SELECT batch FROM tgt__rejected"))
        .containsExactlyInAnyOrder("monday", "tuesday");
  }

  @Test
  @Tag("exhaustive")
  void aMergeReplacesTheMemoryOfAnEarlierTarget() throws Exception {
    load("b7be772", "type2_sequence");
    useSequence(2);
    stageEvents("2|a|07|1");

    assertThat(merge()).isEqualTo("1|0|1|0|0|0|0|0");

    assertThat(versions(2)).as("the delete is forgotten").contains("2|a|7|NULL");
    assertThat(sql("SELECT day(event_time) FROM tgt__events")).containsExactly("7");
  }

  @ParameterizedTest
  @ValueSource(strings = {"b7be772", "7c37b04"})
  @Tag("exhaustive")
  void type2PlacesLateEventsAndKeepsAnErasedKeyOutUntilItIsReadmitted(String release)
      throws Exception {
    mergeLateEvents(release, 2);
    readmitAndMerge();

    assertThat(versions(2)).contains("4|b|6|NULL").hasSize(11);
  }

  @ParameterizedTest
  @ValueSource(strings = {"b7be772", "7c37b04"})
  @Tag("exhaustive")
  void type1IgnoresLateEventsAndKeepsAnErasedKeyOutUntilItIsReadmitted(String release)
      throws Exception {
    mergeLateEvents(release, 1);
    readmitAndMerge();

    assertThat(versions(1)).contains("4|b").hasSize(6);
  }

  @Test
  @Tag("exhaustive")
  void theBoundHoldsAndAnErasureFindsRememberedEvents() throws Exception {
    loadWithMemory("b7be772", "type2_sequence");
    useSequence(2);
    stageEvents("1|b|02|1");
    assertRefused("MERGE_STALE_BATCH", List.of("2026-01-03"));

    stageEvents("4|a|05|1", "5|a|05|1");
    assertThat(run("erase.hql")).singleElement().asString().startsWith("2|2|2|");
    assertThat(sql("SELECT digest FROM tgt__erased")).hasSize(2).doesNotHaveDuplicates();
    assertThat(target("id")).containsExactlyInAnyOrder("1", "3", "6");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  @Tag("exhaustive")
  void thePatchOptionTurnsTheMemoryIntoFormat2AndLaterMergesKeepIt(int type) throws Exception {
    options.put("patch", "name");
    mergeLateEvents("b7be772", type);
    assertThat(sql("SHOW TBLPROPERTIES tgt__events ('hive_merge.format')").get(0)).contains("2");

    options.remove("patch");
    stageEvents("1|c|25|1");
    merge();
    assertThat(versions(type)).contains(type == 1 ? "1|c" : "1|c|25|NULL");
    assertThat(
            sql(
                "SELECT event_order FROM tgt__events WHERE CAST(event_values AS STRING) LIKE '%1:c%' AND key_digest = row_hash128(1, 'café')"))
        .hasSize(1);
  }

  private void mergeLateEvents(String release, int type) throws Exception {
    loadWithMemory(release, "type" + type + "_sequence");
    useSequence(type);
    stageLateEvents();

    assertThat(merge()).as("one row is suppressed").startsWith("8|").endsWith("|1|0");
    assertLateEventsLanded(type);
  }

  private void readmitAndMerge() throws Exception {
    stageEvents("4|b|06|1");
    assertThat(run("readmit.hql")).containsExactly("1");
    assertThat(merge()).isEqualTo("1|0|1|0|0|0|0|0");
  }
}
