package org.hivemerge.core.rules;

import java.util.Collections;
import java.util.NavigableSet;
import java.util.Set;
import org.hivemerge.core.timeline.CellRoles;
import org.jspecify.annotations.Nullable;

/**
 * What a merge's options add to the plain rules. It is the same for all keys, and its reader fills
 * it in.
 */
final class Features<T> {
  CellRoles cells = CellRoles.NONE;

  /** The time of the batch, or with a sequence that of a snapshot's deletes. */
  @Nullable T asOf;

  /** With a sequence, the order of a snapshot's time, and otherwise the empty text. */
  String snapshot = "";

  /** The order before which events are refused, or the empty text. */
  String oldest = "";

  /** Null if each version starts with its event. */
  @Nullable T firstFrom;

  /** Null unless a source without a sequence is merged as a {@link Succession}. */
  @Nullable Extracts<T> extracts;

  /** Empty unless those extracts are restated. Then it has the times of the merges around them. */
  NavigableSet<T> recordedTimes = Collections.emptyNavigableSet();

  /** Snapshots of other scopes lie between those times. */
  boolean meetsOtherScopes;

  /** False for a history whose versions start where their predecessors end. */
  boolean storesStarts;

  /** The target has a column for version ids. */
  boolean numbersVersions;

  /** Something else than a merge may have changed the rows, so they need {@link Corrections}. */
  boolean wasEdited;

  /** The names of the batches whose remembered events may not have reached the rows. */
  Set<String> unfinishedBatches = Collections.emptySet();
}
