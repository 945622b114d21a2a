package org.hivemerge.core.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.hivemerge.core.options.Mode;
import org.hivemerge.core.timeline.CellRoles;
import org.hivemerge.core.timeline.Decision;
import org.hivemerge.core.timeline.Edit;
import org.hivemerge.core.timeline.Event;
import org.hivemerge.core.timeline.SequenceOrder;
import org.hivemerge.core.timeline.StoredHistory;
import org.hivemerge.core.timeline.Version;
import org.hivemerge.core.values.Cells;

/**
 * One key's rows in a target and in its memory, which merges change as their decisions say. A row
 * has four values of one letter each, and is written as "abxy", with - for NULL and ? for an
 * omitted one. The first two are compared, the third is in overwrite, and the last in
 * overwrite_all.
 */
final class KeptKey {
  static final Comparator<Integer> TIME = Comparator.naturalOrder();

  final List<Version<Integer>> table = new ArrayList<>();
  final List<Event<Integer>> memory = new ArrayList<>();
  final Features<Integer> features = new Features<>();
  final List<String> coverage = new ArrayList<>();

  private final Mode mode;
  private long lastId;

  KeptKey(Mode mode) {
    this.mode = mode;
    features.cells = new CellRoles(mode.keepsHistory() ? "ccoa" : "cccc", true);
    features.numbersVersions = true;
    features.unfinishedBatches = Set.of("unfinished");
    features.storesStarts = mode.keepsHistory();
  }

  /** Changes the letters of the version that holds at a time, or deletes it. */
  void editByHand(Integer time, String row) {
    features.wasEdited = true;
    Version<Integer> stored =
        time == null ? table.get(0) : new StoredHistory<>(table, TIME).holdingAt(time);
    table.remove(stored);
    if (row != null) {
      Event<Integer> values = event(0, time, row);
      table.add(
          new Version<>(values.hash(), stored.from(), stored.to())
              .withValues(values.values())
              .withId(stored.id()));
    }
  }

  /** Takes null for a delete. */
  static Event<Integer> event(int place, Integer time, String row) {
    return event(SequenceOrder.of(List.of(place)), time, row);
  }

  static Event<Integer> event(String order, Integer time, String row) {
    if (row == null) {
      return new Event<>(order, time, null, null);
    }
    List<String> cells =
        row.chars().mapToObj(c -> (c == '-' || c == '?' ? "" : "1:") + (char) c).toList();
    return new Event<>(order, time, (long) row.substring(0, 2).hashCode(), null, new Cells(cells));
  }

  static String textOf(Cells values) {
    return values.toString().replace("1:", "");
  }

  Decision<Integer> merge(List<Event<Integer>> batch) {
    return merge(batch, true);
  }

  Decision<Integer> merge(List<Event<Integer>> batch, boolean reachesTarget) {
    KeyFacts<Integer> key = new KeyFacts<>();
    key.leastHash = batch.isEmpty() ? null : 0L;
    key.covered = true;
    key.versions = List.copyOf(table);
    key.events =
        Stream.concat(
                batch.stream(),
                memory.stream()
                    .map(event -> features.cells.areWhole() ? event : event.withValues(Cells.NONE)))
            .toList();
    Decision<Integer> decision =
        new KeyMerger<Integer>(mode, TIME, features)
            .merge(key, (extract, isAbsent) -> coverage.add(extract + " " + isAbsent));
    decision
        .toForget()
        .forEach(gone -> memory.removeIf(event -> event.order().equals(gone.order())));
    for (Event<Integer> event : decision.toRemember()) {
      memory.add(
          new Event<>(
              event.order(),
              event.time(),
              event.hash(),
              reachesTarget ? "earlier" : "unfinished",
              event.values()));
    }
    if (reachesTarget) {
      decision.edits().stream().sorted(Comparator.comparing(Edit::addsRow)).forEach(this::apply);
    }
    assertThat(table.stream().map(Version::id)).doesNotHaveDuplicates();
    return decision;
  }

  /** Each as "abxy[1,5)", by their starts. */
  List<String> rows() {
    return inOrder()
        .map(row -> textOf(row.values()) + "[" + row.from() + "," + row.to() + ")")
        .toList();
  }

  List<Long> ids() {
    return inOrder().map(Version::id).toList();
  }

  private Stream<Version<Integer>> inOrder() {
    return table.stream().sorted(Comparator.comparing(Version::from, Comparator.nullsFirst(TIME)));
  }

  private void apply(Edit<Integer> edit) {
    if (!edit.addsRow()) {
      Version<Integer> stored = edit.stored();
      assertThat(
              table.removeIf(
                  row -> row.id().equals(stored.id()) && row.hash() == stored.storedHash()))
          .isTrue();
    }
    Version<Integer> result = edit.result();
    if (result != null) {
      // The hash column holds the row hash, whatever the rule compared.
      String row = textOf(result.values());
      long hash = features.cells.areWhole() ? row.substring(0, 2).hashCode() : result.hash();
      table.add(
          new Version<>(hash, result.from(), result.to())
              .withValues(result.values())
              .withId(result.id() == null ? ++lastId : result.id()));
    }
  }
}
