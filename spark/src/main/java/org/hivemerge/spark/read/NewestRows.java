package org.hivemerge.spark.read;

import java.io.IOException;
import java.util.Collections;
import java.util.OptionalLong;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.core.acid.CommittedIds;
import org.hivemerge.core.acid.Snapshot;
import org.hivemerge.spark.files.DataFile;
import org.hivemerge.spark.files.FileErrors;
import org.hivemerge.spark.files.Lister;
import org.hivemerge.spark.files.PartitionFiles;
import org.hivemerge.spark.metastore.HiveTable;
import org.hivemerge.spark.settings.Settings;

/** Reads the end of a small table on the driver, without a job. */
public final class NewestRows {
  private NewestRows() {}

  /** The highest value of a BIGINT column that grows with each write to the partition. */
  public static OptionalLong highest(
      Settings settings, HiveTable table, Snapshot snapshot, String partition, String column) {
    String location =
        settings
            .metastore()
            .partitions()
            .locations(table, Collections.singleton(partition))
            .get(partition);
    if (location == null) {
      return OptionalLong.empty();
    }
    Configuration conf = settings.hadoopConf();
    PartitionFiles files =
        new Lister(conf, snapshot, Lister.Purpose.ROWS).list(partition, location);
    StructType output = new StructType().add(column, DataTypes.LongType);
    ReadPlan plan = new ReadPlan(table, output, Collections.emptyList(), false, Versions.LATEST);
    long highest = Long.MIN_VALUE;
    for (int i = files.rows.size() - 1; i >= 0; i--) {
      DataFile file = files.rows.get(i);
      if (highest > Long.MIN_VALUE && file.lastWrite < files.rows.get(i + 1).lastWrite) {
        break;
      }
      Split split = new Split(snapshot.writes(), CommittedIds.NONE);
      split.slices.add(new Split.Slice(files, file, 0, file.length, Split.Rows.ALL));
      try (SplitReader reader = new SplitReader(plan, split, conf)) {
        while (reader.next()) {
          for (int row = 0; row < reader.get().numRows(); row++) {
            highest = Math.max(highest, reader.get().column(0).getLong(row));
          }
        }
      } catch (IOException e) {
        throw FileErrors.reading(file.uri, e);
      }
    }
    return highest == Long.MIN_VALUE ? OptionalLong.empty() : OptionalLong.of(highest);
  }
}
