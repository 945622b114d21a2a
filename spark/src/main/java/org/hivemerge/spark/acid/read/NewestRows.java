package org.hivemerge.spark.acid.read;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.core.acid.Snapshot;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.spark.acid.files.DataFile;
import org.hivemerge.spark.acid.files.Lister;
import org.hivemerge.spark.acid.files.PartitionFiles;
import org.hivemerge.spark.acid.metastore.ConnectorOptions;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.jspecify.annotations.Nullable;

/** Reads the end of a small table on the driver, without a job. */
public final class NewestRows {
  private NewestRows() {}

  /**
   * Some BIGINT columns of the rows with the highest value in the first, which grows with each
   * write.
   */
  public static List<@Nullable Long[]> highest(
      ConnectorOptions settings,
      HiveTable table,
      Snapshot snapshot,
      String partition,
      String... columns) {
    List<@Nullable Long[]> rows = new ArrayList<>();
    String location =
        settings
            .metastore()
            .partitions()
            .locations(table, Collections.singleton(partition))
            .get(partition);
    if (location == null) {
      return rows;
    }
    Configuration conf = settings.hadoopConf();
    PartitionFiles files =
        new Lister(conf, snapshot, Lister.Purpose.ROWS).list(partition, location);
    StructType output = new StructType();
    for (String column : columns) {
      output = output.add(column, DataTypes.LongType);
    }
    ReadPlan plan = new ReadPlan(table, output, Collections.emptyList(), false, Versions.LATEST);

    for (int i = files.rows.size() - 1; i >= 0; i--) {
      DataFile file = files.rows.get(i);
      if (!rows.isEmpty() && file.lastWrite < files.rows.get(i + 1).lastWrite) {
        break;
      }
      Split split = new Split(snapshot.writes(), CommittedIds.NONE, Split.Rows.ALL);
      split.slices.add(new Split.Slice(files, file, 0, file.length));
      try (Cursor cursor = new Cursor(plan, split, 0, conf)) {
        while (cursor.next()) {
          keepIfHighest(cursor.row(), rows);
        }
      }
    }
    return rows;
  }

  private static void keepIfHighest(InternalRow row, List<@Nullable Long[]> highest) {
    int order =
        highest.isEmpty()
            ? 0
            : Long.compare(row.getLong(0), Objects.requireNonNull(highest.get(0)[0]));
    if (order > 0) {
      highest.clear();
    }
    if (order >= 0) {
      highest.add(
          IntStream.range(0, row.numFields())
              .mapToObj(at -> row.isNullAt(at) ? null : row.getLong(at))
              .toArray(Long[]::new));
    }
  }
}
