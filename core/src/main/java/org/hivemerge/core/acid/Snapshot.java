package org.hivemerge.core.acid;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.hivemerge.core.acid.AcidFolder.Kind;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.ledger.CommittedIds;
import org.jspecify.annotations.Nullable;

/** A table at one moment. It chooses the folders that hold that moment's rows, each row once. */
public final class Snapshot implements Serializable {
  private static final long serialVersionUID = 1L;

  /** A folder comes before those that it replaces. */
  private static final Comparator<AcidFolder> WIDEST_FIRST =
      Comparator.comparingLong(AcidFolder::firstWrite)
          .thenComparing(Comparator.comparingLong(AcidFolder::lastWrite).reversed())
          .thenComparingInt(AcidFolder::statement)
          .thenComparing(Comparator.comparingLong(AcidFolder::compaction).reversed());

  private final CommittedIds writes;
  private final CommittedIds transactions;
  private final boolean wasUnguarded;
  private final long lastBase;

  /**
   * @param wasUnguarded whether later writes committed while nothing kept the cleaner away
   */
  public Snapshot(CommittedIds writes, CommittedIds transactions, boolean wasUnguarded) {
    this(writes, transactions, wasUnguarded, Long.MAX_VALUE);
  }

  private Snapshot(
      CommittedIds writes, CommittedIds transactions, boolean wasUnguarded, long lastBase) {
    this.lastBase = lastBase;
    this.writes = writes;
    this.transactions = transactions;
    this.wasUnguarded = wasUnguarded;
  }

  /** The same moment, for folders from which nothing has kept the cleaner. */
  public Snapshot unguarded() {
    return new Snapshot(writes, transactions, true, lastBase);
  }

  /** The same moment, from the folders that any base after this write has replaced. */
  public Snapshot withoutBasesAfter(long write) {
    return new Snapshot(writes, transactions, wasUnguarded, write);
  }

  public CommittedIds writes() {
    return writes;
  }

  public CommittedIds transactions() {
    return transactions;
  }

  /**
   * Returns the base, if there is one, then the deltas, then the delete deltas. Without a base, the
   * files that lie outside these folders count too.
   *
   * @param isMarkedCompacted tells whether a base holds the mark of Hive 3's compactor
   */
  public List<AcidFolder> choose(
      Collection<AcidFolder> folders, Predicate<AcidFolder> isMarkedCompacted) {
    List<AcidFolder> sorted = folders.stream().sorted(WIDEST_FIRST).collect(Collectors.toList());
    List<AcidFolder> chosen = new ArrayList<>();
    AcidFolder base = newestBase(sorted, isMarkedCompacted);
    if (base != null) {
      chosen.add(base);
    }
    // Each kind by itself, because Hive 3's compactor moves the two into place one after the other.
    long covered = base == null ? 0 : base.lastWrite();
    chosen.addAll(deltas(sorted, Kind.DELTA, covered));
    chosen.addAll(deltas(sorted, Kind.DELETE_DELTA, covered));
    return chosen;
  }

  /** Tells whether a chosen folder may also hold rows of writes that this snapshot does not see. */
  public boolean needsRowCheck(AcidFolder folder) {
    return folder.kind() != Kind.BASE
        && writes.commitsBetween(folder.firstWrite(), folder.lastWrite())
            <= folder.lastWrite() - folder.firstWrite();
  }

  private @Nullable AcidFolder newestBase(
      List<AcidFolder> sorted, Predicate<AcidFolder> isMarkedCompacted) {
    for (AcidFolder folder : sorted) {
      if (folder.kind() != Kind.BASE || folder.lastWrite() > lastBase) {
        continue;
      }
      long write = folder.lastWrite();
      boolean suitsCompaction = writes.haveEndedUpTo(write);
      boolean suitsOverwrite = writes.isCommitted(write);
      // The mark is a file, so it is read only if it matters.
      boolean isCompacted =
          folder.compaction() > 0
              || (suitsCompaction != suitsOverwrite && isMarkedCompacted.test(folder));
      if (isFinished(folder) && (isCompacted ? suitsCompaction : suitsOverwrite)) {
        return folder;
      }
      boolean hasAborted =
          isCompacted ? transactions.isAborted(folder.compaction()) : writes.isAborted(write);
      if (wasUnguarded && !hasAborted) {
        throw replacedBy(folder);
      }
    }
    return null;
  }

  private List<AcidFolder> deltas(List<AcidFolder> sorted, Kind kind, long coveredByBase) {
    List<AcidFolder> chosen = new ArrayList<>();
    long covered = coveredByBase;
    for (AcidFolder folder : sorted) {
      if (folder.kind() != kind) {
        continue;
      }
      long firstNew = Math.max(covered + 1, folder.firstWrite());
      boolean addsCommits = writes.commitsBetween(firstNew, folder.lastWrite()) > 0;
      if (!isFinished(folder)) {
        if (wasUnguarded && addsCommits && !transactions.isAborted(folder.compaction())) {
          throw replacedBy(folder);
        }
      } else if (addsCommits
          || (!chosen.isEmpty() && areOfOneWrite(chosen.get(chosen.size() - 1), folder))) {
        chosen.add(folder);
        covered = folder.lastWrite();
      }
    }
    return chosen;
  }

  private boolean isFinished(AcidFolder folder) {
    return transactions.isCommitted(folder.compaction());
  }

  private static boolean areOfOneWrite(AcidFolder earlier, AcidFolder later) {
    return earlier.statement() != AcidFolder.NO_STATEMENT
        && earlier.firstWrite() == later.firstWrite()
        && earlier.lastWrite() == later.lastWrite();
  }

  private static Refusal replacedBy(AcidFolder folder) {
    return Refusal.of(
        ErrorCode.MERGE_SNAPSHOT_GONE,
        "The folder "
            + folder
            + " is newer than the statement, and the files that it replaces may be gone."
            + " Run the statement again.");
  }
}
