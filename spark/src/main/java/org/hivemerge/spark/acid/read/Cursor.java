package org.hivemerge.spark.acid.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.catalyst.InternalRow;
import org.hivemerge.core.acid.RowId;
import org.hivemerge.spark.store.RowAddress;
import org.hivemerge.spark.store.RowCursor;

/** Steps through a split. It opens no file before that of the row which it moves to. */
final class Cursor implements RowCursor, AutoCloseable {
  private final SplitReader batches;
  private final int task;
  private int position;
  private int size;

  Cursor(ReadPlan plan, Split split, int task, Configuration conf) {
    this.batches = new SplitReader(plan, split, conf);
    this.task = task;
  }

  @Override
  public boolean next() {
    if (++position >= size) {
      position = 0;
      size = batches.next() ? batches.get().numRows() : 0;
    }
    return size > 0;
  }

  @Override
  public void moveTo(RowAddress place) {
    if (batches.skipTo(RowAddress.sliceOf(place.address), RowAddress.rowOf(place.address))) {
      size = 0;
    }
    boolean hasRow = size > 0 || next();
    while (hasRow && batches.addressOf(position, task) < place.address) {
      hasRow = next();
    }
    if (!hasRow || !Arrays.equals(place().id, place.id)) {
      throw new IllegalStateException(
          "A row of " + batches.slice().file.uri + " is no longer at its place");
    }
  }

  @Override
  public InternalRow row() {
    return batches.get().getRow(position);
  }

  /** Its id is the three numbers of a {@link RowId}, and then the partition's name. */
  @Override
  public RowAddress place() {
    RowId id = batches.idOf(position);
    byte[] partition = partition().getBytes(UTF_8);
    return new RowAddress(
        batches.addressOf(position, task),
        ByteBuffer.allocate(2 * Long.BYTES + Integer.BYTES + partition.length)
            .putLong(id.write())
            .putInt(id.bucketProperty())
            .putLong(id.row())
            .put(partition)
            .array());
  }

  String partition() {
    return batches.slice().partition;
  }

  @Override
  public void close() {
    batches.close();
  }
}
