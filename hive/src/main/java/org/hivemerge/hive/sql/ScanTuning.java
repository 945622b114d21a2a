package org.hivemerge.hive.sql;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.jspecify.annotations.Nullable;

/** How to scan the target and the batch, given their files. Any answer gives the same result. */
final class ScanTuning {
  private static final String LEAST_SPLIT = "tez.grouping.min-size";
  private static final String LARGEST_SPLIT = "tez.grouping.max-size";
  private static final long TEZ_LEAST_SPLIT = 50L << 20;
  private static final long TEZ_LARGEST_SPLIT = 1L << 30;

  /** A batch is small if the target's files are this many times its own. */
  private static final int SMALL_BATCH_RATIO = 4;

  /** A narrow row has the key, and these: the hash, two times and the row's id. */
  private static final int BOOKKEEPING = 4;

  /** Hive's own bound for a small table, 25 MB by default. Its joins on Tez do not use it. */
  private static final String SMALL_TABLE = "hive.mapjoin.smalltable.filesize";

  /** A tiny target is read whole in less time than a job takes to start. */
  private static final int TINY_TARGET_RATIO = 4;

  /** A tiny batch's rows are packed, and the cost of unpacking a value grows with their width. */
  private static final int LEAST_TINY_BATCH_RATIO = 64;

  /** So many narrow rows are shuffled in the time that one more task takes to start. */
  private static final int FEW_ROWS = 20_000;

  private final Target target;
  private final HiveServer server;
  private final long batchBytes;
  private @Nullable Boolean isTinyTarget;

  ScanTuning(Target target, TableName batch, HiveServer server) {
    this.target = target;
    this.server = server;
    batchBytes = server.bytes(batch, Long.MAX_VALUE);
  }

  /**
   * Settings that let a join with an external source have a bloom filter. Hive would then trust the
   * source's buckets too, and might hand the filter to its reader, so this is only for plain ORC.
   */
  static Map<String, String> forJoinsWith(TableSchema source, HiveServer server) {
    return server.isExternalOrc(source.name()) && !source.isBucketed()
        ? Collections.singletonMap("hive.disable.unsafe.external.table.operations", "false")
        : Collections.emptyMap();
  }

  /** Tells whether picking the batch's keys from the target would cost more than shuffling all. */
  boolean shufflesAllKeys() {
    return hasFewRows() || hasFewerBytesThan(SMALL_BATCH_RATIO * batchBytes);
  }

  /** The statistics may be out of date, but the files of a tiny target bound the harm. */
  private boolean hasFewRows() {
    String rows = target.table().properties().getOrDefault("numRows", "");
    return rows.matches("\\d{1,9}") && Integer.parseInt(rows) <= FEW_ROWS && isTinyTarget();
  }

  boolean isTinyBatch() {
    int ratio = Math.max(LEAST_TINY_BATCH_RATIO, target.table().columns().size());
    return batchBytes > 0 && batchBytes < server.number(SMALL_TABLE, 0) / ratio;
  }

  boolean isTinyTarget() {
    if (isTinyTarget == null) {
      isTinyTarget = hasFewerBytesThan(server.number(SMALL_TABLE, 0) / TINY_TARGET_RATIO);
    }
    return isTinyTarget;
  }

  /** It lists the target's files. */
  private boolean hasFewerBytesThan(long limit) {
    long stored = server.bytes(target.table().name(), limit);
    return stored > 0 && stored < limit;
  }

  /**
   * Settings for a statement that reads only narrow rows of the target. Tez sizes an ACID table's
   * tasks as if they read all columns, and each would take longer to start than to work. The size
   * holds for the batch's wide rows too, so it is raised only if those are one task anyway.
   */
  Map<String, String> forNarrowRows() {
    long least = server.number(LEAST_SPLIT, TEZ_LEAST_SPLIT);
    long largest = server.number(LARGEST_SPLIT, TEZ_LARGEST_SPLIT);
    int widthRatio =
        target.table().columns().size() / (target.key().columns().size() + BOOKKEEPING);
    long wanted = Math.min(largest, TEZ_LEAST_SPLIT * widthRatio);
    Map<String, String> settings = new LinkedHashMap<>();
    if (target.trustedHash() != null
        && batchBytes > 0
        && batchBytes < least
        && wanted > least
        && !server.isLocked(LARGEST_SPLIT)) {
      // Tez fails unless it is the larger one, and its own files may have lowered it.
      settings.put(LARGEST_SPLIT, Long.toString(largest));
      settings.put(LEAST_SPLIT, Long.toString(wanted));
    }
    return settings;
  }
}
