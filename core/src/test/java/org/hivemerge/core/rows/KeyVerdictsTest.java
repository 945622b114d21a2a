package org.hivemerge.core.rows;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hivemerge.core.columns.History;
import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.jobs.Warehouse;
import org.hivemerge.core.rows.NarrowRow.Side;
import org.hivemerge.core.rules.Extracts;
import org.hivemerge.core.timeline.SequenceOrder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyVerdictsTest {
  private static final String HISTORY =
      "id int; name string; row_hash bigint; valid_from int; valid_to int";

  private final List<NarrowRow<Integer>> kept = new ArrayList<>();
  private int places;

  @ParameterizedTest
  @ValueSource(strings = {HISTORY, HISTORY + " PARTITION"})
  void theEditsOfSingleRowsBuildTheHistoryOfTheEventsInAnyOrder(String target) {
    Merge merge = new Warehouse(target, "id int; name string; seq int", "sequence=seq").merge();
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      TreeMap<Integer, Long> events = new TreeMap<>();
      kept.clear();
      for (int batch = 0; batch < 4; batch++) {
        List<NarrowRow<Integer>> source = new ArrayList<>();
        for (int time : random.ints(1 + random.nextInt(3), 0, 12).toArray()) {
          source.add(event(time, events.computeIfAbsent(time, unused -> (long) random.nextInt(3))));
        }
        merge(merge, source);

        assertThat(versions())
            .as("seed %d", seed)
            .containsExactlyInAnyOrderElementsOf(model(events));
      }
    }
  }

  @Test
  void aType1UpdateNamesTheRowWhoseIgnoredValuesItKeeps() {
    Merge merge =
        new Warehouse(
                "id int; name string; note string; row_hash bigint",
                "id int; name string",
                "scd=1 ignore=note")
            .merge();
    NarrowRow<Integer> stored = row(Side.TARGET, 7L);
    NarrowRow<Integer> changed = row(Side.SOURCE, 8L);
    changed.order = Extracts.SINGLE;

    assertThat(
            new KeyVerdicts<Integer>(merge, new TreeMap<>())
                .changesOf(gathered(List.of(stored, changed)), () -> "1"))
        .extracting(edit -> edit.kind + " " + edit.stored + " " + edit.source)
        .containsExactlyInAnyOrder("DELETE 0 null", "ADD 0 1");
    NewRows rows = new NewRows(merge, null);
    assertThat(rows.origins(RowEdit.Kind.ADD, true))
        .hasToString("[SOURCE, SOURCE, STORED, FILLED]");
    assertThat(rows.origins(RowEdit.Kind.ADD, false))
        .hasToString("[SOURCE, SOURCE, DEFAULT, FILLED]");
  }

  @Test
  void aRowThatGetsAnEndKeepsAllElseAndASplitOneNoIgnoredValue() {
    Merge merge =
        new Warehouse(
                HISTORY + "; note string; live string",
                "id int; name string; seq int",
                "sequence=seq ignore=note current=live current_values=Y,N open_end=99 inclusive_end=1")
            .merge();
    NewRows rows = new NewRows(merge, null);
    History history = merge.target().history();
    RowEdit<Integer> edit = new RowEdit<>(RowEdit.Kind.END);

    assertThat(rows.origins(RowEdit.Kind.END, true))
        .hasToString("[STORED, STORED, STORED, STORED, FILLED, STORED, FILLED]");
    assertThat(rows.origins(RowEdit.Kind.SPLIT, true))
        .hasToString("[STORED, STORED, FILLED, FILLED, FILLED, DEFAULT, FILLED]");
    assertThat(
            List.of(
                rows.filled(history.validTo(), edit), rows.filled(history.current().get(), edit)))
        .hasToString("[99, Y]");
    edit.to = BigDecimal.TEN;
    assertThat(
            List.of(
                rows.filled(history.validTo(), edit), rows.filled(history.current().get(), edit)))
        .hasToString("[9, N]");
  }

  /** The value 0 deletes the key. */
  private NarrowRow<Integer> event(int time, long value) {
    NarrowRow<Integer> event = row(Side.SOURCE, value);
    event.deletes = value == 0;
    event.from = BigDecimal.valueOf(time);
    event.order = SequenceOrder.of(List.of(event.from));
    return event;
  }

  private NarrowRow<Integer> row(Side side, Long hash) {
    NarrowRow<Integer> row = new NarrowRow<>(side, places++);
    row.hash = hash;
    return row;
  }

  /** An added row takes its value from the row that its edit names, as an engine's would. */
  private void merge(Merge merge, List<NarrowRow<Integer>> source) {
    List<NarrowRow<Integer>> rows = Stream.concat(kept.stream(), source.stream()).toList();
    Map<Integer, NarrowRow<Integer>> byPlace =
        rows.stream().collect(Collectors.toMap(row -> row.place, row -> row));
    for (RowEdit<Integer> edit :
        new KeyVerdicts<Integer>(merge, new TreeMap<>()).changesOf(gathered(rows), () -> "1")) {
      if (edit.kind == RowEdit.Kind.DELETE || edit.kind == RowEdit.Kind.FORGET) {
        assertThat(kept.remove(byPlace.get(edit.stored))).isTrue();
        continue;
      }
      NarrowRow<Integer> named = byPlace.get(edit.source == null ? edit.stored : edit.source);
      NarrowRow<Integer> added =
          edit.kind.addsVersion() ? row(Side.TARGET, named.hash) : row(Side.MEMORY, edit.hash);
      added.from = edit.kind == RowEdit.Kind.END ? named.from : edit.from;
      added.to = edit.to;
      added.order = edit.order;
      added.batch = "earlier";
      kept.add(added);
    }
  }

  private List<String> versions() {
    return kept.stream()
        .filter(row -> row.side == Side.TARGET)
        .map(row -> row.hash + " " + row.from + " " + row.to)
        .toList();
  }

  private static List<String> model(NavigableMap<Integer, Long> events) {
    List<String> versions = new ArrayList<>();
    Integer end = null;
    for (Map.Entry<Integer, Long> event : events.descendingMap().entrySet()) {
      Map.Entry<Integer, Long> earlier = events.lowerEntry(event.getKey());
      if (earlier == null || !earlier.getValue().equals(event.getValue())) {
        if (event.getValue() != 0) {
          versions.add(event.getValue() + " " + event.getKey() + " " + end);
        }
        end = event.getKey();
      }
    }
    return versions;
  }

  private static KeyRows<Integer> gathered(List<NarrowRow<Integer>> rows) {
    KeyRows<Integer> gathered = new KeyRows<>();
    rows.forEach(gathered::add);
    return gathered;
  }
}
