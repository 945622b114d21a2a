package org.hivemerge.spark.store;

/** One micro-batch of a stream. */
public final class MicroBatch {
  /** The id in the stream's checkpoint, which a restart keeps. */
  public final String query;

  public final long number;

  public MicroBatch(String query, long number) {
    this.query = query;
    this.number = number;
  }

  /** The name of its run. */
  public String token() {
    return "stream-" + query + "-" + number;
  }
}
