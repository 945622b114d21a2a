package org.hivemerge.core.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hivemerge.core.rules.KeptKey.event;

import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.hivemerge.core.options.Mode;
import org.hivemerge.core.timeline.CellRoles;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CorrectionsTest {
  @Test
  void aCorrectionOutlastsPatchesOfOtherColumnsAndOlderOnes() {
    KeptKey key = new KeptKey(Mode.TYPE_1_EVENTS);
    key.merge(List.of(event(5, null, "aaaa")));
    key.editByHand(null, "Xaaa");
    key.merge(List.of(event(7, null, "?b??")));
    key.merge(List.of(event(6, null, "??c?"), event(2, null, "dddd")));
    assertThat(key.rows()).containsExactly("Xbca[null,null)");
    key.merge(List.of(event(8, null, "e???")));
    assertThat(key.rows()).containsExactly("ebca[null,null)");
  }

  @Test
  void anEventThatComesAgainOverrulesTheCorrectionOfItsValues() {
    KeptKey key = new KeptKey(Mode.TYPE_1_EVENTS);
    key.merge(List.of(event(4, null, "aaaa"), event(5, null, "b???")));
    key.editByHand(null, "XYaa");
    key.merge(List.of(event(5, null, "b???")));
    assertThat(key.rows()).containsExactly("bYaa[null,null)");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aLateEventSplitsACorrectedVersionAndADeletedOneStaysAway(boolean hasValues) {
    KeptKey key = keyOf(Mode.TYPE_2_EVENTS, hasValues);
    key.merge(List.of(event(1, 1, "ccxx"), event(5, 5, "aaxx"), event(15, 15, "aaxx")));
    key.editByHand(5, "Xaxx");
    key.editByHand(1, null);
    assertThat(key.merge(List.of(event(12, 12, "bbxx"))).problem()).isNull();
    assertThat(key.rows().stream().map(row -> row.substring(row.indexOf('['))))
        .containsExactly("[5,12)", "[12,15)", "[15,null)");
    assertThat(key.table).filteredOn(row -> row.hash() == "Xa".hashCode()).hasSize(2);
  }

  @Test
  void aVersionThatWasEndedByHandStaysEnded() {
    KeptKey key = new KeptKey(Mode.TYPE_2_EVENTS);
    key.merge(List.of(event(1, 1, "aaxx")));
    key.features.wasEdited = true;
    key.table.replaceAll(row -> row.endingAt(4));
    key.merge(List.of(event(9, 9, "bbxx")));
    assertThat(key.rows()).containsExactly("aaxx[1,4)", "bbxx[9,null)");
  }

  @Test
  void theEventsOfAnUnfinishedBatchAreNoCorrection() {
    KeptKey key = new KeptKey(Mode.TYPE_1_EVENTS);
    key.merge(List.of(event(1, null, "aaaa")));
    key.editByHand(null, "Xaaa");
    key.merge(List.of(event(2, null, "?b??")), false);
    key.merge(List.of(event(3, null, "??c?")));
    assertThat(key.rows()).containsExactly("Xbca[null,null)");
  }

  @Property(seed = "1", tries = 3_000)
  void laterPatchesBuildOnWhateverTheRowHolds(@ForAll long seed, @ForAll boolean history) {
    Random random = new Random(seed);
    KeptKey key = new KeptKey(history ? Mode.TYPE_2_EVENTS : Mode.TYPE_1_EVENTS);
    char[] model = null;
    for (int time = 0; time < 12; time++) {
      String row = ReplayPropertiesTest.randomRow(random, "ab-???");
      assertThat(key.merge(List.of(event(time, history ? time : null, row))).problem()).isNull();
      model = row == null ? null : model == null ? "----".toCharArray() : model;
      for (int i = 0; row != null && i < row.length(); i++) {
        model[i] = row.charAt(i) == '?' ? model[i] : row.charAt(i);
      }
      assertThat(
              key.rows().stream()
                  .filter(each -> each.endsWith(",null)"))
                  .map(each -> each.substring(0, 4)))
          .containsExactlyElementsOf(model == null ? List.of() : List.of(new String(model)));
      if (model != null && random.nextBoolean()) {
        model[random.nextInt(model.length)] = 'X';
        model = random.nextInt(5) == 0 ? null : model;
        key.editByHand(history ? time : null, model == null ? null : new String(model));
      }
    }
  }

  private static KeptKey keyOf(Mode mode, boolean hasValues) {
    KeptKey key = new KeptKey(mode);
    if (!hasValues) {
      key.features.cells = CellRoles.NONE;
    }
    return key;
  }
}
