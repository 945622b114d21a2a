package org.hivemerge.spark.store;

import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.LongPredicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.MD5Hash;
import org.apache.spark.sql.SparkSession;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.schema.TableName;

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

  /**
   * Returns false for a replay, and refuses a batch that is older than the last one.
   *
   * @param last the number of the stream's last batch in the target, or -1
   * @param isNoted tells whether a {@link #digest} is that one's
   * @param takesRowsTwice whether the write can take another batch of the last one's number, which
   *     may have some of that one's rows
   */
  public boolean follows(
      TableName target,
      long last,
      LongPredicate isNoted,
      boolean takesRowsTwice,
      Configuration conf) {
    if (last > number) {
      throw setBack(target, "its batch " + last);
    }
    if (last < number) {
      return true;
    }
    boolean isReplay = isNoted.test(digest(conf));
    if (!isReplay && !takesRowsTwice) {
      throw setBack(target, "another batch " + number);
    }
    return !isReplay;
  }

  /** Spark's record of what the batch reads and when it was planned, which only a replay shares. */
  public long digest(Configuration conf) {
    Map<UUID, ?> running = SparkSession.active().sharedState().activeStreamingQueries();
    Object stream = Objects.requireNonNull(running.get(UUID.fromString(query)));
    Path offsets =
        new Path(
            (String) Reflection.call(stream, "checkpointFile", "offsets"), Long.toString(number));
    try (FSDataInputStream record = offsets.getFileSystem(conf).open(offsets)) {
      return MD5Hash.digest(record).halfDigest();
    } catch (IOException e) {
      throw FileErrors.reading(offsets, e);
    }
  }

  private Refusal setBack(TableName target, String held) {
    return Refusal.of(
        ErrorCode.MERGE_CONFLICT,
        "The stream is at batch "
            + number
            + ", but "
            + target
            + " has "
            + held
            + " already. Its checkpoint was set back, or a second copy of it runs."
            + " Restore the checkpoint, or start with an empty one.");
  }
}
