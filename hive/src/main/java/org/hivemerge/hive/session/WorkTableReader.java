package org.hivemerge.hive.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.ObjIntConsumer;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.common.FileUtils;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.findings.Count;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.findings.Total;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.timeline.Finding;
import org.hivemerge.hive.sql.HashSum;
import org.hivemerge.hive.sql.Summary.Field;
import org.hivemerge.hive.sql.WorkTables;
import org.jspecify.annotations.Nullable;

/** Reads a small work table straight from its files, without a query. */
public final class WorkTableReader implements WorkTables.Contents {
  private interface FileWork {
    void on(Reader file) throws IOException;
  }

  private final SessionState session;
  private final WorkTables work;
  private @Nullable Findings summary;

  public WorkTableReader(SessionState session, WorkTables work) {
    this.session = session;
    this.work = work;
  }

  @Override
  public boolean exists(TableName table) {
    return HiveTables.findTemporary(table, session) != null;
  }

  @Override
  public long rows(TableName table) {
    long[] rows = {0};
    eachFile(table, file -> rows[0] += file.getNumberOfRows());
    return rows[0];
  }

  @Override
  public Findings readFindings() {
    if (summary == null) {
      Findings findings = new Findings();
      read(work.summary(), (columns, row) -> addRow(findings, columns, row));
      summary = findings;
    }
    return summary;
  }

  @SuppressWarnings("EnumOrdinal") // The constants are the table's columns, in order.
  private static void addRow(Findings findings, ColumnVector[] columns, int row) {
    Function<Field, @Nullable String> text = field -> text(columns[field.ordinal()], row);
    ToLongFunction<Field> number = field -> number(columns[field.ordinal()], row);
    Finding finding = Findings.labelled(String.valueOf(text.apply(Field.FINDING)));
    if (finding == null) {
      return;
    }
    Total total =
        new Total(
            number.applyAsLong(Field.KEY_COUNT),
            number.applyAsLong(Field.SOURCE_ROWS),
            number.applyAsLong(Field.EVENT_COUNT),
            number.applyAsLong(Field.COVERED_KEYS),
            HashSum.parse(Objects.toString(text.apply(Field.HASH_SUM), "0")));
    if (finding == Count.EXTRACT) {
      findings.addToExtract(String.valueOf(text.apply(Field.FIRST_EXAMPLE)), total);
      return;
    }
    findings.add(finding, total);
    Stream.of(Field.FIRST_EXAMPLE, Field.LAST_EXAMPLE)
        .map(text)
        .filter(Objects::nonNull)
        .forEach(example -> findings.addExample(finding, example));
  }

  @Override
  public Set<String> texts(TableName table) {
    Set<String> texts = new HashSet<>();
    read(table, (columns, row) -> texts.add(String.valueOf(text(columns[0], row))));
    return texts;
  }

  /** Reads one column of BIGINT, and none of the others. */
  public void numbers(TableName table, int column, LongConsumer each) {
    eachFile(
        table,
        file -> {
          boolean[] included = new boolean[file.getSchema().getMaximumId() + 1];
          included[0] = true;
          included[file.getSchema().getChildren().get(column).getId()] = true;
          readFile(
              file,
              file.options().include(included),
              (columns, row) -> each.accept(number(columns[column], row)));
        });
  }

  private void read(TableName name, ObjIntConsumer<ColumnVector[]> eachRow) {
    eachFile(name, file -> readFile(file, file.options(), eachRow));
  }

  private void eachFile(TableName name, FileWork reading) {
    Table table = HiveTables.findTemporary(name, session);
    if (table == null) {
      throw Refusal.of(
          ErrorCode.MERGE_CONFLICT,
          "The temporary table " + name + " is missing. Run the script again.");
    }
    try {
      readFolder(table.getPath().getFileSystem(session.getConf()), table.getPath(), reading);
    } catch (IOException e) {
      throw new SessionException("read " + name, e);
    }
  }

  private void readFolder(FileSystem files, Path folder, FileWork reading) throws IOException {
    for (FileStatus file : files.listStatus(folder, FileUtils.HIDDEN_FILES_PATH_FILTER)) {
      if (file.isDirectory()) {
        readFolder(files, file.getPath(), reading);
      } else if (file.getLen() > 0) {
        try (Reader reader =
            OrcFile.createReader(file.getPath(), OrcFile.readerOptions(session.getConf()))) {
          reading.on(reader);
        }
      }
    }
  }

  private static void readFile(
      Reader file, Reader.Options options, ObjIntConsumer<ColumnVector[]> eachRow)
      throws IOException {
    VectorizedRowBatch batch = file.getSchema().createRowBatch();
    try (RecordReader rows = file.rows(options)) {
      while (rows.nextBatch(batch)) {
        for (int row = 0; row < batch.size; row++) {
          eachRow.accept(batch.cols, row);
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
