package org.hivemerge.core.rules;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.findings.EditKind;
import org.hivemerge.core.timeline.Version;
import org.jspecify.annotations.Nullable;

/** What a merge's edits would make of one key, compared with what the target says of it now. */
final class Difference {
  private final List<Version<String>> stored;
  private final Map<List<@Nullable String>, Version<String>> byInterval = new HashMap<>();
  private final Set<Version<String>> replaced = Collections.newSetFromMap(new IdentityHashMap<>());
  private final List<Version<String>> added = new ArrayList<>();

  /** Takes at least the rows that the rule saw, with times as in {@link States}. */
  Difference(List<Version<String>> stored) {
    this.stored = stored;
    stored.forEach(row -> byInterval.put(intervalOf(row), row));
  }

  /**
   * Takes a staged edit, in any order.
   *
   * @param seen has the interval of the row to change or remove
   * @param result has the interval that the edit leaves, and the values of a row that it adds
   */
  void edit(EditKind action, Version<String> seen, Version<String> result) {
    if (action == EditKind.ADD || action == EditKind.COPY) {
      added.add(result);
    } else if (action != EditKind.PROBE) {
      Version<String> row = byInterval.get(intervalOf(seen));
      if (row == null) {
        throw Refusal.of(
            ErrorCode.MERGE_CONFLICT, "The target changed during the diff. Run it again.");
      }
      replaced.add(row);
      if (action != EditKind.REMOVE) {
        added.add(row.endingAt(result.to()));
      }
    }
  }

  /**
   * First the changes to the key's present row, and then any others to its past. A key that is
   * written anew with the values that it has gets one update without a column.
   */
  List<Change> changes() {
    List<Version<String>> rows = new ArrayList<>(stored);
    rows.removeIf(replaced::contains);
    rows.addAll(added);
    States before = new States(stored);
    States after = new States(rows);
    NavigableSet<@Nullable String> times = new TreeSet<>(Comparator.nullsFirst(States.TIME));
    times.add(null);
    times.addAll(before.boundaries());
    times.addAll(after.boundaries());

    String last = times.pollLast();
    List<Change> changes = Change.between(before.at(last), after.at(last), null);
    Set<Change> shown = new HashSet<>(changes);
    for (String time : times) {
      for (Change change : Change.between(before.at(time), after.at(time), null)) {
        if (shown.add(change)) {
          changes.add(change.inThePast());
        }
      }
    }
    return changes.isEmpty()
        ? Collections.singletonList(Change.ofRow(Change.Action.UPDATE, null))
        : changes;
  }

  private static List<@Nullable String> intervalOf(Version<String> row) {
    return Arrays.asList(row.from(), row.to());
  }
}
