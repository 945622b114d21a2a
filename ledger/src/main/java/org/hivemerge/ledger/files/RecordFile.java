package org.hivemerge.ledger.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.hivemerge.core.hash.Digest;
import org.hivemerge.core.ledger.StepField;
import org.hivemerge.core.ledger.StepRecord;
import org.jspecify.annotations.Nullable;

/** A record as an ORC file of one row. docs/guides/reruns.md describes the format. */
final class RecordFile {
  private static final long FIRST_FORMAT = 1;
  private static final long FORMAT_WITH_CODE = 2;
  private static final String FORMAT_COLUMN = "format";
  private static final String CHECKSUM_COLUMN = "checksum";
  private static final int BUFFER_BYTES = 4096;

  private RecordFile() {}

  static void write(FileSystem files, Path file, StepRecord record) throws IOException {
    TypeDescription schema = TypeDescription.createStruct();
    List<@Nullable String> values = new ArrayList<>();
    schema.addField(FORMAT_COLUMN, TypeDescription.createLong());
    // All other records stay readable for the releases that know only the first format.
    values.add(Long.toString(record.isOfRefusal() ? FORMAT_WITH_CODE : FIRST_FORMAT));
    for (StepField field : StepField.values()) {
      boolean text = field.type() == StepField.Type.TEXT;
      schema.addField(
          field.toString(), text ? TypeDescription.createString() : TypeDescription.createLong());
      values.add(record.get(field));
    }
    // ORC has no checksum of its own, and a changed byte could turn one state into another.
    schema.addField(CHECKSUM_COLUMN, TypeDescription.createString());
    values.add(checksumOf(record));

    VectorizedRowBatch row = schema.createRowBatch(1);
    row.size = 1;
    for (int i = 0; i < values.size(); i++) {
      put(row.cols[i], values.get(i));
    }
    // Without the session's settings, which are meant for its tables.
    Writer writer =
        OrcFile.createWriter(
            file,
            OrcFile.writerOptions(new Configuration(false))
                .fileSystem(files)
                .setSchema(schema)
                .compress(CompressionKind.NONE)
                .bufferSize(BUFFER_BYTES)
                .rowIndexStride(0));
    writer.addRowBatch(row);
    writer.close();
  }

  /** Throws an exception whose message says what is wrong, unless the record is whole. */
  static StepRecord read(FileSystem files, Path file) throws IOException {
    Map<String, @Nullable String> values = readRow(files, file);
    String format = values.get(FORMAT_COLUMN);
    if (format != null && Long.parseLong(format) > FORMAT_WITH_CODE) {
      throw new IOException("it has format " + format + ", which needs a later Hive Merge");
    }
    StepRecord record = StepRecord.EMPTY;
    for (StepField field : StepField.values()) {
      record = record.with(field, values.get(field.toString()));
    }
    if (!checksumOf(record).equals(values.get(CHECKSUM_COLUMN))) {
      throw new IOException("its checksum is wrong");
    }
    return record;
  }

  /** Earlier releases can then read the record. Damage to that digest can only refuse a skip. */
  private static String checksumOf(StepRecord record) {
    return Digest.of(record.with(StepField.DIGEST_WITHOUT_SOURCE, null).toString());
  }

  private static Map<String, @Nullable String> readRow(FileSystem files, Path file)
      throws IOException {
    Map<String, @Nullable String> values = new HashMap<>();
    try (Reader reader =
        OrcFile.createReader(
            file, OrcFile.readerOptions(new Configuration(false)).filesystem(files))) {
      if (reader.getNumberOfRows() != 1) {
        throw new IOException("it has " + reader.getNumberOfRows() + " rows instead of one");
      }
      VectorizedRowBatch row = reader.getSchema().createRowBatch(1);
      try (RecordReader rows = reader.rows()) {
        rows.nextBatch(row);
      }
      List<String> names = reader.getSchema().getFieldNames();
      for (int i = 0; i < names.size(); i++) {
        values.put(names.get(i), get(row.cols[i]));
      }
    } catch (RuntimeException e) {
      // ORC meets damage with all kinds of exceptions.
      throw new IOException("it is not a whole ORC file (" + e + ")", e);
    }
    return values;
  }

  private static void put(ColumnVector column, @Nullable String value) {
    if (value == null) {
      column.noNulls = false;
      column.isNull[0] = true;
    } else if (column instanceof LongColumnVector) {
      ((LongColumnVector) column).vector[0] = Long.parseLong(value);
    } else {
      byte[] utf8 = value.getBytes(UTF_8);
      ((BytesColumnVector) column).setRef(0, utf8, 0, utf8.length);
    }
  }

  private static @Nullable String get(ColumnVector column) {
    if (!column.noNulls && column.isNull[0]) {
      return null;
    }
    if (column instanceof LongColumnVector) {
      return Long.toString(((LongColumnVector) column).vector[0]);
    }
    BytesColumnVector bytes = (BytesColumnVector) column;
    return bytes.length[0] == 0
        ? ""
        : new String(bytes.vector[0], bytes.start[0], bytes.length[0], UTF_8);
  }
}
