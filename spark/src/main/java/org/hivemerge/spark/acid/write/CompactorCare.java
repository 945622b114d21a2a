package org.hivemerge.spark.acid.write;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.fs.Path;
import org.hivemerge.core.acid.CompactorLimits;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.spark.acid.files.Lister;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.acid.metastore.Metastore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a write's partitions in a state that Hive's compactor handles, and calls it when they need
 * it.
 */
final class CompactorCare {
  private static final Logger LOG = LoggerFactory.getLogger(CompactorCare.class);

  private final Metastore metastore;
  private final HiveTable table;
  private final Lister lister;

  /** The partitions that need a compaction, each with whether that is a major one. */
  private final Map<String, Boolean> due = new ConcurrentHashMap<>();

  CompactorCare(Metastore metastore, HiveTable table, Lister lister) {
    this.metastore = metastore;
    this.table = table;
    this.lister = lister;
  }

  /**
   * Hive's initiator sees no reason to compact a lone base, so the old rows would stay on the disk.
   */
  void beforeBase(String partition, Path folder) throws IOException {
    if (!lister.isEmpty(folder)) {
      due.put(partition, true);
    }
  }

  void beforeDeltas(String partition, Path folder, List<StagedFile> files) throws IOException {
    int deltas = lister.countDeltas(folder);
    if (!CompactorLimits.isCrowded(deltas)) {
      return;
    }
    due.put(partition, table.isInsertOnly());
    if (metastore.isHive3()
        && files.stream().map(file -> file.holdsDeletes).distinct().count() > 1
        && CompactorLimits.wouldCutNextWrite(deltas, metastore.transactions().deltasPerSlice())) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_TARGET,
          folder
              + " has "
              + deltas
              + " delta folders, so Hive 3's compactor would cut this write in two and lose rows. Nothing was written."
              + " Run ALTER TABLE ... COMPACT 'major' in Hive, and keep the compactor running.");
    }
  }

  /** The write has committed, so a failure here fails no statement. */
  void requestCompactions() {
    try {
      if (table.allowsAutomaticCompaction()) {
        due.forEach(
            (partition, isMajor) ->
                metastore.transactions().requestCompaction(table.name(), partition, isMajor));
      }
    } catch (Refusal e) {
      LOG.warn("Could not ask for a compaction of {}: {}", table, e.getMessage());
    }
  }
}
