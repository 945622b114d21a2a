package org.hivemerge.udf.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.common.FileUtils;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.hivemerge.core.plan.Findings;
import org.jspecify.annotations.Nullable;

/** Reads the few rows of a merge's summary table straight from its files, without a query. */
final class SummaryReader {
  private SummaryReader() {}

  static Findings read(Path folder, Configuration conf) throws IOException {
    Findings findings = new Findings();
    readFolder(folder.getFileSystem(conf), folder, conf, findings);
    return findings;
  }

  private static void readFolder(
      FileSystem files, Path folder, Configuration conf, Findings findings) throws IOException {
    for (FileStatus file : files.listStatus(folder, FileUtils.HIDDEN_FILES_PATH_FILTER)) {
      if (file.isDirectory()) {
        readFolder(files, file.getPath(), conf, findings);
      } else if (file.getLen() > 0) {
        readFile(OrcFile.createReader(file.getPath(), OrcFile.readerOptions(conf)), findings);
      }
    }
  }

  private static void readFile(Reader file, Findings findings) throws IOException {
    VectorizedRowBatch batch = file.getSchema().createRowBatch();
    try (RecordReader rows = file.rows()) {
      while (rows.nextBatch(batch)) {
        ColumnVector[] columns = batch.cols;
        for (int row = 0; row < batch.size; row++) {
          findings.add(
              String.valueOf(text(columns[0], row)),
              number(columns[1], row),
              number(columns[2], row),
              text(columns[3], row),
              text(columns[4], row),
              text(columns[5], row));
        }
      }
    }
  }

  private static long number(ColumnVector column, int row) {
    int index = column.isRepeating ? 0 : row;
    return isNull(column, index) ? 0 : ((LongColumnVector) column).vector[index];
  }

  private static @Nullable String text(ColumnVector column, int row) {
    int index = column.isRepeating ? 0 : row;
    BytesColumnVector bytes = (BytesColumnVector) column;
    return isNull(column, index)
        ? null
        : new String(bytes.vector[index], bytes.start[index], bytes.length[index], UTF_8);
  }

  private static boolean isNull(ColumnVector column, int index) {
    return !column.noNulls && column.isNull[index];
  }
}
