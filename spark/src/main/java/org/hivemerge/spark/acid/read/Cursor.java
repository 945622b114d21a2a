package org.hivemerge.spark.acid.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.util.TaskCompletionListener;
import org.hivemerge.core.acid.RowId;
import org.hivemerge.spark.store.FileErrors;
import org.hivemerge.spark.store.RowAddress;
import org.hivemerge.spark.store.RowCursor;
import org.jspecify.annotations.Nullable;

/** Steps through a split. It opens no file before that of the row which it moves to. */
final class Cursor implements RowCursor {
  private final Split split;
  private final int task;
  private final Output output;
  private final Configuration conf;
  private @Nullable SliceReader reader;
  private @Nullable ColumnarBatch batch;
  private int slice = -1;
  private int position;
  private int size;

  /** It closes its file when the task ends. */
  Cursor(ReadPlan plan, Split split, int task, Configuration conf) {
    this.split = split;
    this.conf = conf;
    this.task = task;
    output = new Output(plan);
    TaskContext.get().addTaskCompletionListener((TaskCompletionListener) ended -> close());
  }

  @Override
  public boolean next() {
    try {
      position++;
      while (position >= size) {
        if (reader != null && reader.next()) {
          position = 0;
          size = output.selection.size();
          Objects.requireNonNull(batch).setNumRows(size);
        } else if (slice + 1 < split.slices.size()) {
          open(slice + 1);
        } else {
          return false;
        }
      }
      return true;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public void moveTo(RowAddress place) {
    long row = RowAddress.rowOf(place.address);
    try {
      if (RowAddress.sliceOf(place.address) != slice) {
        open(RowAddress.sliceOf(place.address));
      }
      if (Objects.requireNonNull(reader).skipTo(row)) {
        size = 0;
      }
    } catch (IOException e) {
      throw failure(e);
    }
    boolean hasRow = size > 0 || next();
    while (hasRow && address() < place.address) {
      hasRow = next();
    }
    if (!hasRow || !Arrays.equals(place().id, place.id)) {
      throw new IllegalStateException(
          "A row of " + split.slices.get(slice).file.uri + " is no longer at its place");
    }
  }

  @Override
  public InternalRow row() {
    return Objects.requireNonNull(batch).getRow(position);
  }

  /** Its id is the three numbers of a {@link RowId}, and then the partition's name. */
  @Override
  public RowAddress place() {
    RowId id = output.events.idAt(output.selection.position(position));
    byte[] partition = partition().getBytes(UTF_8);
    return new RowAddress(
        address(),
        ByteBuffer.allocate(2 * Long.BYTES + Integer.BYTES + partition.length)
            .putLong(id.write())
            .putInt(id.bucketProperty())
            .putLong(id.row())
            .put(partition)
            .array());
  }

  String partition() {
    return split.slices.get(slice).partition;
  }

  private long address() {
    return RowAddress.address(task, slice, Objects.requireNonNull(reader).numberOf(position));
  }

  private void open(int next) throws IOException {
    close();
    slice = next;
    size = 0;
    reader = new SliceReader(split.slices.get(next), split, output, null, conf);
    batch = output.batchOf(split.slices.get(next), split);
  }

  private void close() {
    try {
      if (reader != null) {
        reader.close();
        reader = null;
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private RuntimeException failure(IOException cause) {
    return FileErrors.reading(split.slices.get(slice).file.uri, cause);
  }
}
