package org.hivemerge.hive.sql;

import java.util.Collections;
import java.util.Map;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.findings.Findings;

/**
 * Keeps the fetched rows out of the shuffle of the write's join, where a task has the memory for
 * it. Only a setting that stands at Hive's default is changed, because any other value is someone's
 * choice.
 */
final class ShuffleTuning {
  private static final String BROADCAST_LIMIT = "hive.auto.convert.join.noconditionaltask.size";
  private static final long HIVE_BROADCAST_LIMIT = 10_000_000;

  private static final long HADOOP_TASK_MIB = 1024;
  private static final int BROADCAST_SHARE = 8;

  /** To broadcast this many bytes, as Hive estimates them, costs less than to shuffle a value. */
  private static final int BYTES_PER_VALUE = 32;

  private ShuffleTuning() {}

  static Map<String, String> forWrite(Target target, Findings findings, HiveServer server) {
    // An outer join can broadcast only the target, whose rows are narrow unless it updates them.
    if (findings.updatesRows() || target.trustedHash() == null) {
      return Collections.emptyMap();
    }
    long taskMib =
        server.number(
            "hive.tez.container.size", server.number("mapreduce.map.memory.mb", HADOOP_TASK_MIB));
    long values = findings.rowsToFetch() * target.table().columns().size();
    long worthwhile = Math.min(values * BYTES_PER_VALUE, (taskMib << 20) / BROADCAST_SHARE);
    return worthwhile > HIVE_BROADCAST_LIMIT
            && server.number(BROADCAST_LIMIT, 0) == HIVE_BROADCAST_LIMIT
        ? Collections.singletonMap(BROADCAST_LIMIT, Long.toString(worthwhile))
        : Collections.emptyMap();
  }
}
