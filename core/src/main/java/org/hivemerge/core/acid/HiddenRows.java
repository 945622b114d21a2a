package org.hivemerge.core.acid;

import java.util.Collection;
import org.hivemerge.core.acid.AcidFolder.Kind;
import org.hivemerge.core.ledger.CommittedIds;

/** Rows that are still on the disk, although no query sees them. An erasure must find those too. */
public final class HiddenRows {
  private HiddenRows() {}

  /**
   * Rows hide behind a delete, in a write that did not commit, and behind a newer base.
   *
   * @param hasOriginals whether the partition has files outside these folders
   */
  public static boolean mayBeAmong(
      Collection<AcidFolder> folders, boolean hasOriginals, CommittedIds writes) {
    long newestBase = -1;
    for (AcidFolder folder : folders) {
      // One delta of Hive's streaming API holds several writes.
      long first = folder.kind() == Kind.BASE ? folder.lastWrite() : folder.firstWrite();
      if (folder.kind() == Kind.DELETE_DELTA
          || writes.commitsBetween(first, folder.lastWrite()) <= folder.lastWrite() - first) {
        return true;
      }
      newestBase = folder.kind() == Kind.BASE ? Math.max(newestBase, first) : newestBase;
    }
    long base = newestBase;
    return base >= 0
        && (hasOriginals
            || folders.stream().filter(folder -> folder.firstWrite() <= base).count() > 1);
  }
}
