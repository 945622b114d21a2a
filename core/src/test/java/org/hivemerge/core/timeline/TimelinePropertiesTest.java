package org.hivemerge.core.timeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Compares the rule with a model that simply stores the key's value at every tick of the clock. */
class TimelinePropertiesTest {
  private static final int TICKS = 50;

  /** A step of the clock, which may go back, and a value, or null for a delete. */
  record Tick(int step, Long value) {}

  @Provide
  Arbitrary<List<Tick>> events() {
    return Combinators.combine(
            Arbitraries.of(-3, -1, 0, 0, 1, 1, 2), Arbitraries.of(1L, 2L, 3L).injectNull(0.2))
        .as(Tick::new)
        .list()
        .ofMaxSize(12);
  }

  @Property(seed = "1", tries = 5_000)
  void type2GivesTheModelsRows(@ForAll("events") List<Tick> events, @ForAll Random random) {
    compareWithModel(events, true, random);
  }

  @Property(seed = "2", tries = 5_000)
  void type2WithoutStartsGivesTheModelsRows(
      @ForAll("events") List<Tick> events, @ForAll Random random) {
    compareWithModel(
        events.stream().filter(event -> event.value() != null).toList(), false, random);
  }

  @Property(seed = "3")
  void type1HoldsTheLastValue(@ForAll("events") List<Tick> events) {
    List<Version<Integer>> table = new ArrayList<>();
    for (Tick event : events) {
      apply(timeline(table).overwrite(event.value()), table, false);

      assertThat(table.stream().map(Version::hash).toList())
          .isEqualTo(event.value() == null ? List.of() : List.of(event.value()));
      assertThat(timeline(table).overwrite(event.value()).edits()).isEmpty();
    }
  }

  private static void compareWithModel(List<Tick> events, boolean keepsStarts, Random random) {
    Long[] model = new Long[TICKS];
    List<Version<Integer>> table = new ArrayList<>();
    int clock = 10;
    for (Tick event : events) {
      clock = Math.max(1, clock + event.step());
      int time = clock;
      Long before = model[time];
      boolean changes = !Objects.equals(before, event.value());
      boolean stale = changes && Arrays.stream(model, time, TICKS).distinct().count() > 1;
      if (changes && !stale) {
        Arrays.fill(model, keepsStarts || !table.isEmpty() ? time : 0, TICKS, event.value());
      }

      Collections.shuffle(table, random);
      // A merge does not read the versions that ended earlier.
      List<Version<Integer>> read =
          table.stream().filter(row -> row.isOpen() || row.to() >= time).toList();
      Decision<Integer> decision = timeline(read).extend(event.value(), time);
      assertThat(decision.edits())
          .hasToString(timeline(table).extend(event.value(), time).edits().toString());
      apply(decision, table, keepsStarts);

      assertThat(decision.problem()).isEqualTo(stale ? Problem.STALE : null);
      assertThat(decision.outcome()).isEqualTo(outcome(before, model[time]));
      assertThat(table.stream().map(Version::toString))
          .containsExactlyInAnyOrderElementsOf(stretches(model, keepsStarts));
      assertThat(timeline(table).extend(event.value(), time).edits()).as("a rerun").isEmpty();
    }
  }

  private static Outcome outcome(Long before, Long after) {
    if (Objects.equals(before, after)) {
      return Outcome.UNCHANGED;
    }
    return before == null ? Outcome.INSERT : after == null ? Outcome.DELETE : Outcome.UPDATE;
  }

  private static List<String> stretches(Long[] model, boolean keepsStarts) {
    List<String> rows = new ArrayList<>();
    int start = 0;
    for (int tick = 1; tick <= TICKS; tick++) {
      if (tick == TICKS || !Objects.equals(model[tick], model[start])) {
        if (model[start] != null) {
          rows.add(
              new Version<>(model[start], keepsStarts ? start : null, tick == TICKS ? null : tick)
                  .toString());
        }
        start = tick;
      }
    }
    return rows;
  }

  private static void apply(
      Decision<Integer> decision, List<Version<Integer>> table, boolean keepsStarts) {
    for (Edit<Integer> edit : decision.edits()) {
      assertThat(table.remove(edit.stored())).isEqualTo(!edit.addsRow());
      Version<Integer> row = edit.result();
      if (row != null) {
        table.add(new Version<>(row.hash(), keepsStarts ? row.from() : null, row.to()));
      }
    }
  }

  private static Timeline<Integer> timeline(List<Version<Integer>> stored) {
    return new Timeline<>(stored, Comparator.naturalOrder());
  }
}
