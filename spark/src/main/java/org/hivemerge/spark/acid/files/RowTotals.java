package org.hivemerge.spark.acid.files;

import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.orc.ColumnStatistics;
import org.apache.orc.IntegerColumnStatistics;
import org.apache.orc.Reader;
import org.hivemerge.core.acid.BucketFiles;
import org.hivemerge.spark.store.FileErrors;

/**
 * The number of a partition's rows and the sums of their ids, from its files' footers. If the files
 * that a base replaces add up to that base, the cleaner has removed none of them.
 */
public final class RowTotals {
  /** In a file's statistics, after its root and the operation. */
  private static final int WRITE_COLUMN = 2;

  private static final int ROW_COLUMN = 4;

  private RowTotals() {}

  public static boolean areEqual(PartitionFiles replaced, PartitionFiles base, Configuration conf) {
    return !replaced.rows.isEmpty() && Arrays.equals(of(replaced, conf), of(base, conf));
  }

  private static long[] of(PartitionFiles files, Configuration conf) {
    long[] totals = new long[3];
    Parallel.map(files.rows, file -> of(file, conf))
        .forEach(added -> Arrays.setAll(totals, i -> totals[i] + added[i]));
    Parallel.map(files.deletes, file -> of(file, conf))
        .forEach(gone -> Arrays.setAll(totals, i -> totals[i] - gone[i]));
    return totals;
  }

  private static long[] of(DataFile file, Configuration conf) {
    try (Reader reader = file.open(conf)) {
      long rows = reader.getNumberOfRows();
      if (!BucketFiles.holdsEvents(file.path().getName())) {
        return new long[] {
          rows, rows * file.lastWrite, rows * file.firstRowNumber + rows * (rows - 1) / 2
        };
      }
      ColumnStatistics[] columns = reader.getStatistics();
      return rows == 0
          ? new long[3]
          : new long[] {
            rows,
            ((IntegerColumnStatistics) columns[WRITE_COLUMN]).getSum(),
            ((IntegerColumnStatistics) columns[ROW_COLUMN]).getSum()
          };
    } catch (IOException e) {
      throw FileErrors.reading(file.uri, e);
    }
  }
}
