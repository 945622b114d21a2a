package org.hivemerge.core.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.hivemerge.core.options.Mode;
import org.hivemerge.core.timeline.Decision;
import org.hivemerge.core.timeline.Edit;
import org.hivemerge.core.timeline.Event;
import org.hivemerge.core.timeline.SequenceOrder;
import org.hivemerge.core.timeline.Version;
import org.junit.jupiter.api.Test;

/** One key in a series of snapshots that have a sequence. */
class SnapshotEventsTest {
  private final List<Version<Integer>> table = new ArrayList<>();
  private final List<Event<Integer>> memory = new ArrayList<>();

  @Test
  void aKeyReturnsAtTheSnapshotsTimeWithItsOldSequence() {
    snapshot(true, 10, 5, 1L);
    snapshot(true, 20, 5, null);
    snapshot(true, 30, 5, 1L);
    assertThat(table).hasToString("[1[5,20), 1[30,null)]");
    assertThat(snapshot(true, 10, 5, 1L).edits()).as("a replay").isEmpty();
    assertThat(snapshot(true, 40, 5, 1L).toRemember()).isEmpty();
  }

  @Test
  void aCorrectedExtractTakesTheDeleteBack() {
    snapshot(true, 10, 5, 1L);
    snapshot(true, 20, 5, null);
    snapshot(true, 20, 5, 1L);
    assertThat(table).hasToString("[1[5,null)]");
  }

  @Test
  void aKeyReturnsToHistoryThatNoEventExplains() {
    table.add(new Version<>(1, 5, 20));
    snapshot(true, 30, 5, 1L);
    assertThat(table).hasToString("[1[5,20), 1[30,null)]");
  }

  @Test
  void aRealDeleteIsNotOverruledByAnOlderRow() {
    snapshot(true, 10, 5, 1L);
    memory.add(new Event<>(SequenceOrder.before(20), 20, null, "earlier"));
    snapshot(true, 30, 5, 1L);
    assertThat(table).hasToString("[1[5,20)]");
  }

  @Test
  void anAbsentKeyWithALaterEventStaysOpen() {
    snapshot(true, 8, 10, 1L);
    List<Version<Integer>> stored = List.copyOf(table);
    assertThat(snapshot(true, 9, 10, null).leavesKeyOpen(stored)).isTrue();
    assertThat(snapshot(true, 11, 10, null).leavesKeyOpen(stored)).isFalse();
  }

  @Property(seed = "1", tries = 5_000)
  void theOpenRowIsAlwaysThatOfTheLatestSnapshot(@ForAll long seed, @ForAll boolean history) {
    table.clear();
    memory.clear();
    Random random = new Random(seed);
    int changed = 0;
    long value = 1;
    for (int asOf = 1; asOf < 30; asOf += random.nextInt(4)) {
      if (changed < asOf && random.nextBoolean()) {
        changed += 1 + random.nextInt(asOf - changed);
        value = random.nextInt(3);
      }
      Long row = random.nextInt(3) == 0 ? null : value;
      snapshot(history, asOf, changed, row);
      assertThat(table.stream().filter(Version::isOpen).map(Version::hash))
          .containsExactlyElementsOf(Stream.ofNullable(row).toList());
      Decision<Integer> rerun = snapshot(history, asOf, changed, row);
      assertThat(rerun.edits()).isEmpty();
      assertThat(rerun.toRemember()).isEmpty();
    }
  }

  /** Takes null as the hash of a key that the snapshot lacks. */
  private Decision<Integer> snapshot(boolean history, int asOf, int sequence, Long hash) {
    if (hash == null && table.stream().noneMatch(Version::isOpen)) {
      return Decision.unchanged();
    }
    KeyFacts<Integer> key = new KeyFacts<>();
    key.leastHash = hash;
    key.versions = List.copyOf(table);
    key.events = new ArrayList<>(memory);
    if (hash != null) {
      key.events.add(
          new Event<>(SequenceOrder.before(sequence), history ? sequence : null, hash, null));
    }
    Features<Integer> features = new Features<>();
    features.asOf = history ? asOf : null;
    features.snapshot = SequenceOrder.after(asOf);
    KeyMerger<Integer> judge =
        new KeyMerger<>(Mode.of(history, true), Comparator.<Integer>naturalOrder(), features);
    Decision<Integer> decision = judge.merge(key, (extract, isAbsent) -> {});
    assertThat(decision.problem()).isNull();
    memory.removeAll(decision.toForget());
    decision
        .toRemember()
        .forEach(
            event -> memory.add(new Event<>(event.order(), event.time(), event.hash(), "earlier")));
    for (Edit<Integer> edit : decision.edits()) {
      if (!edit.addsRow()) {
        table.remove(edit.stored());
      }
      if (edit.result() != null) {
        table.add(edit.result());
      }
    }
    return decision;
  }
}
