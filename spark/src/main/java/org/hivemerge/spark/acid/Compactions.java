package org.hivemerge.spark.acid;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.core.record.Clutter;
import org.hivemerge.core.record.CompactionStates;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.ledger.files.ClutterCount;
import org.hivemerge.spark.acid.files.Parallel;
import org.hivemerge.spark.acid.metastore.ConnectorOptions;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.acid.metastore.Transactions;
import org.hivemerge.spark.store.Compaction;
import org.hivemerge.spark.store.FileErrors;
import org.hivemerge.spark.store.Pause;

/** Requests to Hive's compactor. It holds no transaction, which would keep the cleaner waiting. */
final class Compactions {
  private static final long PAUSE_MILLIS = 1000;
  private static final List<String> UNDER_WAY = Arrays.asList("initiated", "working");
  private static final List<String> DONE = Arrays.asList("ready for cleaning", "succeeded");

  final List<Compaction> all = new ArrayList<>();
  private final ConnectorOptions settings;
  private final Transactions calls;
  private final boolean isMajor;

  /** Those that the metastore has dropped, because it was busy there. */
  private final Set<Compaction> dropped = new HashSet<>();

  Compactions(ConnectorOptions settings, boolean isMajor) {
    this.settings = settings;
    this.isMajor = isMajor;
    calls = settings.metastore().transactions();
  }

  void request(HiveTable table) {
    CommittedIds writes = calls.writes(table.name());
    Configuration conf = settings.hadoopConf();
    for (Compaction partition :
        Parallel.map(
            settings.metastore().partitions().folders(table).entrySet(),
            folder ->
                new Compaction(
                    table.name(), folder.getKey(), clutterOf(folder.getValue(), writes, conf)))) {
      if (partition.clutter.folders > 1 || partition.clutter.hiddenRows > 0) {
        all.add(partition);
        request(partition);
      }
    }
  }

  void readStates() {
    Map<TableName, CompactionStates> states = new HashMap<>();
    all.forEach(
        each ->
            each.state =
                states.computeIfAbsent(each.table, calls::compactionStates).of(each.partition));
  }

  void await(Duration wait) {
    long deadline = System.nanoTime() + wait.toNanos();
    while (!dropped.isEmpty() || all.stream().anyMatch(each -> UNDER_WAY.contains(each.state))) {
      if (System.nanoTime() - deadline > 0) {
        throw unfinished("Check that a worker of Hive's compactor runs, or wait longer.");
      }
      Pause.forMillis(PAUSE_MILLIS);
      for (Compaction waiting : new ArrayList<>(dropped)) {
        if (!UNDER_WAY.contains(waiting.state)) {
          // A second refusal means that the earlier request has covered all writes.
          request(waiting);
          dropped.remove(waiting);
        }
      }
      readStates();
    }
    if (!all.stream().allMatch(each -> DONE.contains(each.state))) {
      throw unfinished("The log of Hive's compactor says why.");
    }
  }

  private void request(Compaction partition) {
    if (!calls.requestCompaction(partition.table, partition.partition, isMajor)) {
      dropped.add(partition);
    }
  }

  private Refusal unfinished(String remedy) {
    List<String> left =
        all.stream()
            .filter(each -> dropped.contains(each) || !DONE.contains(each.state))
            .map(each -> each + " (" + each.state + ")")
            .collect(Collectors.toList());
    return Refusal.of(
        ErrorCode.MERGE_NOT_COMPACTED,
        "Hive has not compacted " + Messages.list(left) + ". " + remedy);
  }

  private static Clutter clutterOf(Path folder, CommittedIds writes, Configuration conf) {
    try {
      return ClutterCount.of(folder, writes, conf);
    } catch (IOException e) {
      throw FileErrors.reading(folder, e);
    }
  }
}
