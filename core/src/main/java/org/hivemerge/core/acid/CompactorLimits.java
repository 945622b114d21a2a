package org.hivemerge.core.acid;

/** What a partition's number of delta folders means for the next write to it. */
public final class CompactorLimits {
  /**
   * Five times what makes Hive's initiator act, and a tenth of what its compactor takes at once.
   */
  private static final int MANY_DELTAS = 50;

  private CompactorLimits() {}

  /** The initiator looks only every five minutes, and a stream can write far more often. */
  public static boolean isCrowded(int deltas) {
    return deltas >= MANY_DELTAS;
  }

  /**
   * Hive 3 compacts a long list of folders in slices. If a slice ends between a write's deletes and
   * its inserts, the slice's output hides those inserts for good.
   */
  public static boolean wouldCutNextWrite(int deltas, int deltasPerSlice) {
    return (deltas + 1) % deltasPerSlice == 0;
  }
}
