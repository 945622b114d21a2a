package org.hivemerge.core.rules;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.hivemerge.core.timeline.Edit;
import org.hivemerge.core.timeline.Version;
import org.jspecify.annotations.Nullable;

/**
 * Hands the ids of removed rows on to the added rows that continue them. Any other gets a new one.
 */
final class VersionIds<T> {
  private final Comparator<? super T> order;
  private final NavigableMap<T, Version<T>> removed;

  /** In type 1, or in a history without starts, the row that a batch replaces. */
  private @Nullable Version<T> startless;

  private VersionIds(List<Edit<T>> edits, Comparator<? super T> order) {
    this.order = order;
    removed = new TreeMap<>(order);
    Set<@Nullable Long> kept = new HashSet<>();
    edits.stream().filter(Edit::addsRow).forEach(edit -> kept.add(added(edit).id()));
    for (Edit<T> edit : edits) {
      Version<T> row = edit.stored();
      if (edit.action() == Edit.Action.REMOVE
          && row != null
          && row.id() != null
          && !kept.contains(row.id())) {
        if (row.from() == null) {
          startless = row;
        } else {
          removed.put(row.from(), row);
        }
      }
    }
  }

  /** Takes edits whose added versions come in the order of their starts. */
  static <T> List<Edit<T>> handOn(List<Edit<T>> edits, Comparator<? super T> order) {
    VersionIds<T> ids = new VersionIds<>(edits, order);
    List<Edit<T>> numbered = new ArrayList<>(edits);
    numbered.replaceAll(
        edit -> needsId(edit) ? edit.withId(ids.ofMovedVersion(added(edit))) : edit);
    numbered.replaceAll(
        edit -> needsId(edit) ? edit.withId(ids.ofReplacedVersion(added(edit))) : edit);
    return numbered;
  }

  /** The same values at some of the same time are the same version, with another start. */
  private @Nullable Long ofMovedVersion(Version<T> version) {
    T start = version.from();
    if (start == null) {
      return null;
    }
    T earlier = removed.floorKey(start);
    for (Version<T> row : removed.tailMap(earlier == null ? start : earlier, true).values()) {
      if (!endsAfter(version, row.from())) {
        break;
      }
      if (row.hash() == version.hash() && endsAfter(row, start)) {
        removed.remove(row.from());
        return row.id();
      }
    }
    return null;
  }

  private @Nullable Long ofReplacedVersion(Version<T> version) {
    Version<T> row =
        startless != null || version.from() == null ? startless : removed.remove(version.from());
    startless = null;
    return row == null ? null : row.id();
  }

  private boolean endsAfter(Version<T> version, @Nullable T time) {
    return version.isOpen() || order.compare(version.to(), time) > 0;
  }

  private static boolean needsId(Edit<?> edit) {
    return edit.addsRow() && added(edit).id() == null;
  }

  private static <T> Version<T> added(Edit<T> edit) {
    return Objects.requireNonNull(edit.result());
  }
}
