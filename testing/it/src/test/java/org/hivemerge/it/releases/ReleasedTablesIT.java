package org.hivemerge.it.releases;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Today's scripts continue the targets and side tables that the release wrote. */
class ReleasedTablesIT extends ReleasedTest {
  @Test
  void type2PlacesLateEventsAndKeepsAnErasedKeyOutUntilItIsReadmitted() throws Exception {
    mergeLateEvents(2);
    readmitAndMerge();

    assertThat(versions(2)).contains("4|b|6|NULL").hasSize(11);
  }

  @Test
  @Tag("exhaustive")
  void type1IgnoresLateEventsAndKeepsAnErasedKeyOutUntilItIsReadmitted() throws Exception {
    mergeLateEvents(1);
    readmitAndMerge();

    assertThat(versions(1)).contains("4|b").hasSize(6);
  }

  @Test
  @Tag("exhaustive")
  void theBoundHoldsAndAnErasureFindsRememberedEvents() throws Exception {
    loadWithMemory(2);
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
    mergeLateEvents(type);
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

  private void mergeLateEvents(int type) throws Exception {
    loadWithMemory(type);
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
