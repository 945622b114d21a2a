package org.hivemerge.core.commit;

import java.util.Map;
import org.hivemerge.core.ledger.CommitLog;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.core.schema.TableName;
import org.jspecify.annotations.Nullable;

/** Counts what other writers commit to the tables that a script has read. */
final class ConcurrentWrites {
  private static final String COMPARED = "writes_compared";
  private static final String WATCHED = "watched.";
  private static final String OWN = "own_writes.";
  private static final String OVERLAPPED = "overlapped.";

  private final Notes notes;
  private final CommitLog commits;

  ConcurrentWrites(Notes notes, CommitLog commits) {
    this.notes = notes;
    this.commits = commits;
  }

  void watch(TableName table, CommittedIds seen) {
    notes.put(WATCHED + table, seen.toString());
  }

  /** Notes the writes to the target that the comparison is sure to see. */
  void beforeDecisions(TableName target) {
    notes.put(COMPARED, commits.writes(target).toString());
  }

  boolean followedDecisions(TableName target) {
    return commitsSince(target, notes.get(COMPARED)) > 0;
  }

  /** Returns null if nobody else has written a watched table. */
  @Nullable TableName changedTable() {
    for (Map.Entry<String, String> watched : notes.getAll(WATCHED).entrySet()) {
      TableName table = TableName.parse(watched.getKey());
      if (commitsSince(table, watched.getValue()) > ownWrites(table)) {
        return table;
      }
    }
    return null;
  }

  /** Takes the text of earlier {@link CommittedIds}. */
  long commitsSince(TableName table, String earlier) {
    return commits.writes(table).commitsSince(CommittedIds.parse(earlier));
  }

  void countOwnWrite(TableName table) {
    notes.put(OWN + table, Long.toString(ownWrites(table) + 1));
  }

  void noteOverlap(TableName table) {
    notes.put(OVERLAPPED + table, "true");
  }

  boolean overlapped(TableName table) {
    return !notes.get(OVERLAPPED + table).isEmpty();
  }

  long ownWrites(TableName table) {
    return Long.parseLong("0" + notes.get(OWN + table));
  }
}
