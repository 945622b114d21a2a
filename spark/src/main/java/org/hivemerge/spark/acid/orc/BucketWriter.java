package org.hivemerge.spark.acid.orc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.StripeInformation;
import org.apache.orc.StripeStatistics;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.hivemerge.core.acid.RowId;
import org.jspecify.annotations.Nullable;

/** Writes one bucket's file, of inserts or of deletes, so that Hive 3 and Hive 4 both read it. */
public final class BucketWriter implements Closeable {
  public static final String ACID_VERSION = "2";

  private static final String KEY_INDEX = "hive.acid.key.index";
  private static final int INSERT = 0;
  private static final int DELETE = 2;
  private static final int MOST_BATCH_BYTES = 16 << 20;

  private final long writeId;
  private final long firstRow;
  private final Events events;
  private final VectorizedRowBatch batch;
  private final ValueWriter[] columns;
  private final Writer file;
  private final StringBuilder lastIdsOfStripes = new StringBuilder();
  private @Nullable RowId lastIdOfStripe;
  private @Nullable RowId lastDelete;
  private long inserts;
  private long deletes;
  private long batchBytes;

  BucketWriter(BucketWriters write, Path path, OrcFile.WriterOptions options, long firstRow)
      throws IOException {
    this.firstRow = firstRow;
    writeId = write.writeId;
    TypeDescription row = write.row;
    events = new Events(row, VectorizedRowBatch.DEFAULT_SIZE);
    batch = write.holdEvents ? events.batch() : events.plainRows();
    batch.reset();
    columns = new ValueWriter[row.getChildren().size()];
    for (int i = 0; i < columns.length; i++) {
      columns[i] =
          new ValueWriter(
              row.getChildren().get(i),
              events.rows().fields[i],
              row.getFieldNames().get(i),
              write.hasExactTimes);
    }
    file =
        OrcFile.createWriter(
            path,
            write.holdEvents
                ? options.setSchema(events.schema()).callback(new Footer())
                : options.setSchema(row));
  }

  /** The row starts with the table's data columns. */
  public void insert(int bucketProperty, InternalRow row) throws IOException {
    for (int i = 0; i < columns.length; i++) {
      batchBytes += columns[i].write(batch.size, row, i);
    }
    add(INSERT, writeId, bucketProperty, firstRow + inserts++);
  }

  /** Hive ignores deletes that are out of order, and its compactor loses those after a repeat. */
  public void delete(RowId id) throws IOException {
    int order = lastDelete == null ? 1 : id.compareTo(lastDelete);
    if (order < 0) {
      throw new IllegalStateException("The delete of " + id + " came after " + lastDelete);
    }
    if (order > 0) {
      lastDelete = id;
      deletes++;
      events.rows().noNulls = false;
      events.rows().isNull[batch.size] = true;
      add(DELETE, id.write(), id.bucketProperty(), id.row());
    }
  }

  public long inserts() {
    return inserts;
  }

  /** Takes another file of this write's inserts, whose ids are higher than all so far. */
  void append(Reader part, FSDataInputStream bytes) throws IOException {
    List<StripeStatistics> statistics = part.getStripeStatistics();
    for (StripeInformation stripe : part.getStripes()) {
      byte[] content = new byte[Math.toIntExact(stripe.getLength())];
      bytes.readFully(stripe.getOffset(), content);
      file.appendStripe(
          content,
          0,
          content.length,
          stripe,
          new StripeStatistics[] {statistics.get((int) stripe.getStripeId())});
    }
    inserts += part.getNumberOfRows();
    if (part.hasMetadataValue(KEY_INDEX)) {
      lastIdsOfStripes.append(UTF_8.decode(part.getMetadataValue(KEY_INDEX)));
    }
  }

  @Override
  public void close() throws IOException {
    try (Writer closing = file) {
      flushTo(closing);
    }
  }

  private void add(int operation, long write, int bucketProperty, long row) throws IOException {
    int at = batch.size++;
    events.numbers(Events.OPERATION).vector[at] = operation;
    events.numbers(Events.ORIGINAL_WRITE).vector[at] = write;
    events.numbers(Events.BUCKET_PROPERTY).vector[at] = bucketProperty;
    events.numbers(Events.ROW_NUMBER).vector[at] = row;
    events.numbers(Events.CURRENT_WRITE).vector[at] = writeId;
    if (batch.size == batch.getMaxSize() || batchBytes > MOST_BATCH_BYTES) {
      flushTo(file);
    }
  }

  private void flushTo(Writer writer) throws IOException {
    if (batch.size > 0) {
      lastIdOfStripe = events.idAt(batch.size - 1);
      writer.addRowBatch(batch);
      batch.reset();
      batchBytes = 0;
    }
  }

  /** Hive finds a split's deletes by the last id of each stripe, and Hive 3 needs the counts. */
  private final class Footer implements OrcFile.WriterCallback {
    @Override
    public void preStripeWrite(OrcFile.WriterContext context) {
      if (lastIdOfStripe != null) {
        lastIdsOfStripes.append(lastIdOfStripe).append(';');
        lastIdOfStripe = null;
      }
    }

    @Override
    public void preFooterWrite(OrcFile.WriterContext context) {
      // ORC calls this before it writes the last stripe.
      preStripeWrite(context);
      note(KEY_INDEX, lastIdsOfStripes.toString());
      note("hive.acid.stats", inserts + ",0," + deletes);
      note("hive.acid.version", ACID_VERSION);
    }

    private void note(String name, String value) {
      file.addUserMetadata(name, ByteBuffer.wrap(value.getBytes(UTF_8)));
    }
  }
}
