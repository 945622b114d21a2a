package org.hivemerge.core.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hivemerge.core.rules.KeptKey.event;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.hivemerge.core.options.Mode;
import org.hivemerge.core.timeline.CellRoles;
import org.hivemerge.core.timeline.Decision;
import org.hivemerge.core.timeline.Event;
import org.hivemerge.core.timeline.SequenceOrder;
import org.hivemerge.core.timeline.StoredHistory;
import org.hivemerge.core.values.Cells;

/**
 * Cuts random patches into random batches, and compares the table with a model that works out the
 * key's row at every tick from the whole set of events.
 */
class ReplayPropertiesTest {
  private static final int TICKS = 10;
  private static final int FIRST_FROM = -9;

  @Property(seed = "1", tries = 5_000)
  void historyDependsOnlyOnTheSetOfEvents(
      @ForAll long seed, @ForAll boolean timesRunBackwards, @ForAll boolean startsEarly) {
    Random random = new Random(seed);
    KeptKey key = keyOf(Mode.TYPE_2_EVENTS, random);
    key.features.firstFrom = startsEarly ? FIRST_FROM : null;
    List<Event<Integer>> seen = new ArrayList<>();
    for (List<Event<Integer>> batch : batches(random, timesRunBackwards)) {
      // A merge that stops after the memory leaves nothing that the next one cannot mend.
      boolean completes = random.nextInt(4) > 0;
      assertThat(key.merge(batch, completes).problem()).isNull();
      seen.addAll(batch);
      if (completes) {
        assertThat(key.rows()).isEqualTo(model(seen, startsEarly));
        assertChangesNothing(key.merge(batch));
      }
    }
  }

  @Property(seed = "2", tries = 5_000)
  void aType1RowDependsOnlyOnTheSetOfEventsAndNeedsFewOfThem(@ForAll long seed) {
    Random random = new Random(seed);
    KeptKey key = keyOf(Mode.TYPE_1_EVENTS, random);
    List<Event<Integer>> seen = new ArrayList<>();
    for (List<Event<Integer>> timed : batches(random, false)) {
      List<Event<Integer>> batch = timed.stream().map(event -> event.at(null)).toList();
      assertThat(key.merge(batch).problem()).isNull();
      seen.addAll(timed);

      String row = rowsByTick(seen)[TICKS];
      assertThat(key.rows()).isEqualTo(row == null ? List.of() : List.of(row + "[null,null)"));
      assertThat(key.memory).hasSizeLessThanOrEqualTo(5);
      assertChangesNothing(key.merge(batch));
    }
  }

  @Property(seed = "3", tries = 5_000)
  void historyWithoutMemoryCountsAsWholeEventsAtItsBoundaries(@ForAll long seed) {
    Random random = new Random(seed);
    KeptKey key = keyOf(Mode.TYPE_2_EVENTS, random);
    batches(random, false).forEach(key::merge);
    key.memory.clear();
    List<Event<Integer>> seen = new StoredHistory<>(key.table, KeptKey.TIME).boundaries();

    for (List<Event<Integer>> batch : batches(random, false)) {
      assertThat(key.merge(batch).problem()).isNull();
      seen.addAll(batch);

      assertThat(key.rows()).isEqualTo(model(seen, false));
    }
  }

  @Property(seed = "4", tries = 5_000)
  void aMemoryWithoutValuesGetsThemFromTheStoredRows(@ForAll long seed) {
    Random random = new Random(seed);
    KeptKey key = keyOf(Mode.TYPE_2_EVENTS, random);
    List<Event<Integer>> seen = new ArrayList<>();
    for (int time : random.ints(4, 0, TICKS).distinct().toArray()) {
      seen.add(
          event(
              SequenceOrder.of(List.of(time, 2)),
              time,
              random.nextInt(5) == 0 ? null : "ab".charAt(random.nextInt(2)) + "axx"));
    }
    key.merge(seen);
    key.memory.replaceAll(event -> event.withValues(Cells.NONE));

    for (List<Event<Integer>> batch : batches(random, false)) {
      assertThat(key.merge(batch).problem()).isNull();
      seen.addAll(batch);

      assertThat(key.rows()).isEqualTo(model(seen, false));
    }
  }

  @Property(seed = "5", tries = 5_000)
  void pruningOldEventsChangesNoComparedValue(@ForAll long seed, @ForAll boolean startsEarly) {
    Random random = new Random(seed);
    KeptKey key = keyOf(Mode.TYPE_2_EVENTS, random);
    key.features.firstFrom = startsEarly ? FIRST_FROM : null;
    int bound = random.nextInt(TICKS);
    List<Event<Integer>> seen = new ArrayList<>();
    for (List<Event<Integer>> batch : batches(random, false)) {
      if (!seen.isEmpty()) {
        key.memory.removeIf(event -> event.time() < bound);
        batch.removeIf(event -> event.time() < bound);
      }
      if (!batch.isEmpty()) {
        assertThat(key.merge(batch).problem()).isNull();
      }
      seen.addAll(batch);

      assertThat(compared(key.rows())).isEqualTo(compared(model(seen, startsEarly)));
    }
  }

  @Property(seed = "6", tries = 5_000)
  void firstFromDependsOnlyOnTheSetOfEventsWithoutValuesToo(@ForAll long seed) {
    Random random = new Random(seed);
    KeptKey key = keyOf(Mode.TYPE_2_EVENTS, random);
    key.features.cells = CellRoles.NONE;
    key.features.firstFrom = FIRST_FROM;
    List<Event<Integer>> seen = new ArrayList<>();
    for (List<Event<Integer>> batch : batches(random, false)) {
      batch.replaceAll(
          event ->
              event.hash() == null
                  ? event
                  : event(
                      event.order(), event.time(), (event.hash() % 2 == 0 ? "a" : "b") + "axx"));
      assertThat(key.merge(batch).problem()).isNull();
      seen.addAll(batch);

      assertThat(key.rows().stream().map(row -> row.substring(row.indexOf('['))))
          .isEqualTo(
              model(seen, true).stream().map(row -> row.substring(row.indexOf('['))).toList());
    }
  }

  /** The rule for edited tables must give the same rows as long as nobody has edited this key. */
  private static KeptKey keyOf(Mode mode, Random random) {
    KeptKey key = new KeptKey(mode);
    key.features.wasEdited = random.nextBoolean();
    return key;
  }

  private static List<String> compared(List<String> rows) {
    return rows.stream().map(row -> row.substring(0, 2) + row.substring(4)).toList();
  }

  private static void assertChangesNothing(Decision<Integer> rerun) {
    assertThat(rerun.problem()).isNull();
    assertThat(rerun.edits()).isEmpty();
    assertThat(rerun.toRemember()).isEmpty();
    assertThat(rerun.toForget()).isEmpty();
  }

  static String randomRow(Random random, String letters) {
    return random.nextInt(6) == 0
        ? null
        : random
            .ints(4, 0, letters.length())
            .mapToObj(i -> letters.substring(i, i + 1))
            .collect(Collectors.joining());
  }

  private static List<List<Event<Integer>>> batches(Random random, boolean timesRunBackwards) {
    List<List<Event<Integer>>> batches =
        new ArrayList<>(
            Stream.<List<Event<Integer>>>generate(ArrayList::new)
                .limit(1 + random.nextInt(5))
                .toList());
    for (int place : random.ints(random.nextInt(12), 0, 2 * TICKS).distinct().toArray()) {
      int time = timesRunBackwards ? Math.max(0, place / 2 - random.nextInt(4)) : place / 2;
      Event<Integer> event =
          event(
              SequenceOrder.of(List.of(place / 2, place % 2)), time, randomRow(random, "aab-???"));
      do {
        batches.get(random.nextInt(batches.size())).add(event);
      } while (random.nextInt(3) == 0);
    }
    batches.removeIf(List::isEmpty);
    return batches;
  }

  /** The key's row at each tick, and after them its last row of all. */
  private static String[] rowsByTick(List<Event<Integer>> events) {
    String[] rows = new String[TICKS + 2];
    boolean hasImplied = events.stream().anyMatch(Event::isImplied);
    Comparator<Event<Integer>> byOrder = Comparator.comparing(Event::order);
    String row = null;
    int reached = 0;
    for (Event<Integer> event :
        events.stream()
            .sorted(
                hasImplied
                    ? Comparator.<Event<Integer>, Integer>comparing(Event::time)
                        .thenComparing(byOrder)
                    : byOrder)
            .toList()) {
      reached = Math.max(reached, event.time());
      row = event.hash() == null ? null : patched(KeptKey.textOf(event.values()), row);
      Arrays.fill(rows, reached, row == null ? TICKS + 1 : TICKS + 2, row);
    }
    return rows;
  }

  private static String patched(String patch, String previous) {
    char[] row = patch.toCharArray();
    for (int i = 0; i < row.length; i++) {
      row[i] = row[i] != '?' ? row[i] : previous == null ? '-' : previous.charAt(i);
    }
    return new String(row);
  }

  private static List<String> model(List<Event<Integer>> events, boolean startsEarly) {
    String[] rows = rowsByTick(events);
    List<String> versions = new ArrayList<>();
    for (int start = 0, tick = 1; tick <= TICKS + 1; tick++) {
      boolean open = tick > TICKS;
      if (open
          || rows[start] == null
          || rows[tick] == null
          || !rows[tick].regionMatches(0, rows[start], 0, 2)) {
        if (rows[start] != null) {
          int from = startsEarly && versions.isEmpty() ? FIRST_FROM : start;
          versions.add(
              rows[tick - 1].substring(0, 3)
                  + rows[TICKS + 1].charAt(3)
                  + "["
                  + from
                  + ","
                  + (open ? null : tick)
                  + ")");
        }
        start = tick;
      }
    }
    return versions;
  }
}
