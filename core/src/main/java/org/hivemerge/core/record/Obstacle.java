package org.hivemerge.core.record;

/** Something about a cluster that stands in the way of a merge or an erasure. */
public final class Obstacle {
  public static final String BLOCKS = "blocks";
  public static final String RISKS = "risks";

  public final String verdict;
  public final String subject;

  /** It continues a sentence that starts with the subject. */
  public final String reason;

  public Obstacle(String verdict, String subject, String reason) {
    this.verdict = verdict;
    this.subject = subject;
    this.reason = reason;
  }

  public static Obstacle unwritable(String folder, String user) {
    return new Obstacle(
        BLOCKS,
        folder,
        "cannot be written by "
            + user
            + ". Give that user the right, or in Spark set the option url");
  }

  /** It is only a risk, because a superuser needs no right. */
  public static Obstacle shutOut(String folder, String writer, String cleaner) {
    return new Obstacle(
        RISKS,
        folder,
        String.format(
            "is %s's, and Hive's cleaner, which runs as %s, has no right to empty it. An erasure may then never end. Add %2$s to the ACLs below the table's folder",
            writer, cleaner));
  }

  static Obstacle failedCompaction(String place) {
    return new Obstacle(
        RISKS,
        place,
        "was not compacted at the last attempt, and an erasure needs a compaction. Read the compactor's log");
  }
}
