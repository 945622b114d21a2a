package org.hivemerge.core.timeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/**
 * Cuts random events into random batches, and compares the table with a model that stores the key's
 * value at every tick.
 */
class EventLogPropertiesTest {
  private static final int TICKS = 12;
  private static final Long[] VALUES = {1L, 1L, 2L, 3L, null};

  @Property(seed = "1", tries = 5_000)
  void theTableDependsOnlyOnTheSetOfEvents(@ForAll long seed, @ForAll boolean history) {
    Random random = new Random(seed);
    OneKey key = new OneKey(history);
    List<Event<Integer>> seen = new ArrayList<>();
    for (List<Event<Integer>> batch : batches(random)) {
      assertThat(key.merge(batch, true).problem()).isNull();
      seen.addAll(batch);

      assertThat(key.rows()).isEqualTo(model(seen, history));
      Decision<Integer> rerun = key.merge(batch, true);
      assertThat(rerun.edits()).isEmpty();
      assertThat(rerun.toRemember()).isEmpty();
      assertThat(key.memory.size()).isLessThanOrEqualTo(history ? seen.size() : 1);
    }
  }

  @Property(seed = "2", tries = 5_000)
  void aFailureBetweenTheTwoWritesIsNeverSilentAndARerunMendsIt(
      @ForAll long seed, @ForAll boolean history) {
    Random random = new Random(seed);
    OneKey key = new OneKey(history);
    Deque<List<Event<Integer>>> waiting = new ArrayDeque<>(batches(random));
    List<Event<Integer>> accepted = new ArrayList<>();
    for (int tries = 0; !waiting.isEmpty(); tries++) {
      assertThat(tries).as("the batches wait for each other").isLessThan(1000);
      List<Event<Integer>> batch = waiting.remove();
      boolean completes = random.nextBoolean();
      Problem problem = key.merge(batch, completes).problem();
      assertThat(problem).isIn(null, Problem.UNFINISHED);
      if (problem == null) {
        accepted.addAll(batch);
      }
      if (problem == null && completes) {
        assertThat(key.rows()).isEqualTo(model(accepted, history));
      } else {
        waiting.add(batch);
      }
    }
  }

  @Property(seed = "3", tries = 5_000)
  void historyWithoutMemoryCountsAsEventsAtItsBoundaries(@ForAll long seed) {
    Random random = new Random(seed);
    OneKey key = new OneKey(true);
    batches(random).forEach(batch -> key.merge(batch, true));
    key.memory.clear();
    List<Event<Integer>> seen =
        new StoredHistory<>(key.table, Comparator.<Integer>naturalOrder()).boundaries();

    for (List<Event<Integer>> batch : batches(random)) {
      assertThat(key.merge(batch, true).problem()).isNull();
      seen.addAll(batch);

      assertThat(key.rows()).isEqualTo(model(seen, true));
    }
  }

  private static List<List<Event<Integer>>> batches(Random random) {
    List<List<Event<Integer>>> batches =
        new ArrayList<>(
            Stream.<List<Event<Integer>>>generate(ArrayList::new)
                .limit(1 + random.nextInt(5))
                .toList());
    for (int place : random.ints(random.nextInt(14), 0, 2 * TICKS).distinct().toArray()) {
      String order = SequenceOrder.of(List.of(place / 2, place % 2));
      Event<Integer> event =
          new Event<>(order, place / 2, VALUES[random.nextInt(VALUES.length)], null);
      do {
        batches.get(random.nextInt(batches.size())).add(event);
      } while (random.nextInt(3) == 0);
    }
    batches.removeIf(List::isEmpty);
    return batches;
  }

  private static List<String> model(List<Event<Integer>> events, boolean history) {
    Long[] values = new Long[TICKS + 1];
    events.stream()
        .sorted(
            Comparator.comparing((Event<Integer> event) -> event.time())
                .thenComparing(Event::order))
        .forEach(event -> Arrays.fill(values, event.time(), values.length, event.hash()));
    List<String> rows = new ArrayList<>();
    for (int start = 0, tick = 1; tick <= values.length; tick++) {
      boolean open = tick == values.length;
      if (open || !Objects.equals(values[tick], values[start])) {
        if (values[start] != null && (history || open)) {
          rows.add(
              new Version<>(values[start], history ? start : null, open ? null : tick).toString());
        }
        start = tick;
      }
    }
    return rows.stream().sorted().toList();
  }

  /** One key's rows in the target and in the memory. */
  private static final class OneKey {
    final List<Version<Integer>> table = new ArrayList<>();
    final List<Event<Integer>> memory = new ArrayList<>();
    final boolean history;

    OneKey(boolean history) {
      this.history = history;
    }

    Decision<Integer> merge(List<Event<Integer>> batch, boolean reachesTarget) {
      EventLog<Integer> log =
          new EventLog<>(
              Stream.concat(memory.stream(), batch.stream()).toList(), "", CellRoles.NONE);
      Decision<Integer> decision =
          history ? log.splice(table, Comparator.naturalOrder(), null) : log.overwrite(table);
      memory.removeAll(decision.toForget());
      decision
          .toRemember()
          .forEach(
              event ->
                  memory.add(new Event<>(event.order(), event.time(), event.hash(), "earlier")));
      if (reachesTarget) {
        List<Version<Integer>> before = List.copyOf(table);
        decision.edits().forEach(edit -> apply(edit, batch, before));
      }
      return decision;
    }

    List<String> rows() {
      return table.stream().map(Version::toString).sorted().toList();
    }

    private void apply(
        Edit<Integer> edit, List<Event<Integer>> batch, List<Version<Integer>> before) {
      switch (edit.action()) {
        case ADD ->
            assertThat(batch)
                .anyMatch(
                    event ->
                        event.order().equals(edit.event())
                            && Objects.equals(event.hash(), edit.result().hash()));
        case COPY ->
            assertThat(before)
                .contains(edit.stored())
                .anyMatch(row -> row.equals(edit.stored()) && row.hash() == edit.result().hash());
        default -> assertThat(table.remove(edit.stored())).isTrue();
      }
      if (edit.result() != null) {
        table.add(edit.result());
      }
    }
  }
}
