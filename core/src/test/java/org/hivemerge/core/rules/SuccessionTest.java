package org.hivemerge.core.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hivemerge.core.rules.KeptKey.event;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.hivemerge.core.options.Mode;
import org.hivemerge.core.timeline.Decision;
import org.hivemerge.core.timeline.Event;
import org.hivemerge.core.timeline.Outcome;
import org.hivemerge.core.timeline.Problem;
import org.hivemerge.core.timeline.SequenceOrder;
import org.junit.jupiter.api.Test;

class SuccessionTest {
  private final KeptKey key = new KeptKey(Mode.TYPE_2);

  @Property(seed = "1", tries = 5_000)
  void aStackEqualsMergingItsExtractsInOrder(
      @ForAll long seed,
      @ForAll boolean history,
      @ForAll boolean patches,
      @ForAll boolean startsEarly) {
    Random random = new Random(seed);
    KeptKey stacked = new KeptKey(history ? Mode.TYPE_2 : Mode.TYPE_1);
    KeptKey oneByOne = new KeptKey(history ? Mode.TYPE_2 : Mode.TYPE_1);
    for (KeptKey each : List.of(stacked, oneByOne)) {
      each.features.firstFrom = history && startsEarly ? -9 : null;
    }
    if (!startsEarly && random.nextBoolean()) {
      Stream.of(stacked, oneByOne).forEach(each -> merge(each, history ? 0 : null, "aaaa"));
    }
    List<String> orders = new ArrayList<>();
    List<Integer> times = new ArrayList<>();
    List<Event<Integer>> rows = new ArrayList<>();
    int absences = 0;
    for (int place = 0, time = 1, extracts = random.nextInt(9);
        place < extracts;
        place++, time += random.nextInt(3)) {
      String row = ReplayPropertiesTest.randomRow(random, patches ? "aab-??" : "aaab");
      orders.add(SequenceOrder.of(List.of(place)));
      times.add(history ? time : null);
      boolean isListed = row != null || random.nextBoolean();
      if (isListed) {
        rows.add(event(place, times.get(place), row));
      }
      Decision<Integer> decision = merge(oneByOne, times.get(place), row);
      assertThat(decision.problem()).isNull();
      absences += !isListed && decision.outcome() == Outcome.DELETE ? 1 : 0;
    }
    stacked.features.extracts = new Extracts<>(orders, times);

    assertThat(stacked.merge(rows).problem()).isNull();
    assertThat(stacked.rows()).isEqualTo(oneByOne.rows());
    assertThat(stacked.coverage.stream().filter(count -> count.endsWith("true"))).hasSize(absences);
    if (!patches) {
      Decision<Integer> rerun = stacked.merge(rows);
      assertThat(rerun.problem()).isNull();
      assertThat(rerun.edits()).isEmpty();
    }
  }

  @Test
  void anOverwrittenValueStartsNoVersionAndKeepsTheId() {
    merge(key, 1, "aaxx");

    assertThat(merge(key, 2, "aayx").outcome()).isEqualTo(Outcome.UPDATE);
    assertThat(key.rows()).containsExactly("aayx[1,null)");
    assertThat(key.ids()).containsExactly(1L);
  }

  @Test
  void overwriteAllReachesTheClosedVersionsAndOverwriteDoesNot() {
    merge(key, 1, "aaxx");
    merge(key, 2, "bayy");

    assertThat(key.rows()).containsExactly("aaxy[1,2)", "bayy[2,null)");
    assertThat(key.ids()).containsExactly(1L, 2L);
  }

  @Test
  void anOldBatchOverwritesNothing() {
    merge(key, 1, "aaxx");
    merge(key, 5, "bayy");

    assertThat(merge(key, 1, "aaxx").edits()).isEmpty();
    assertThat(merge(key, 2, "caxx").problem()).isEqualTo(Problem.STALE);
  }

  @Test
  void aVersionThatIsReopenedTakesTheOverwrittenValues() {
    merge(key, 1, "aaxx");
    merge(key, 5, "baxx");
    merge(key, 5, "aayx");

    assertThat(key.rows()).containsExactly("aayx[1,null)");
    assertThat(key.ids()).containsExactly(1L);
  }

  @Test
  void aPatchOfADeletedKeyGetsNulls() {
    merge(key, 1, "abxx");
    merge(key, 2, "c?y?");
    merge(key, 3, null);
    merge(key, 4, "?d?x");

    assertThat(key.rows()).containsExactly("abxx[1,2)", "cbyx[2,3)", "-d-x[4,null)");
  }

  @Test
  void onlyTheFirstVersionStartsAtFirstFrom() {
    key.features.firstFrom = -9;
    merge(key, 1, "aaxx");
    merge(key, 2, null);
    merge(key, 3, "aaxx");

    assertThat(key.rows()).containsExactly("aaxx[-9,2)", "aaxx[3,null)");
  }

  @Test
  void rowsThatDifferOnlyInAnOverwrittenValueConflict() {
    key.features.extracts = Extracts.single(1);

    assertThat(
            key.merge(
                    List.of(
                        event(Extracts.SINGLE, null, "aaxx"), event(Extracts.SINGLE, null, "aayx")))
                .problem())
        .isEqualTo(Problem.DUPLICATE_KEY);
  }

  private static Decision<Integer> merge(KeptKey key, Integer asOf, String row) {
    key.features.extracts = Extracts.single(asOf);
    return key.merge(List.of(event(Extracts.SINGLE, null, row)));
  }
}
