package org.hivemerge.spark.acid.orc;

import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.apache.orc.TypeDescription;
import org.hivemerge.core.acid.RowId;

/** Steps through a file of deletes. */
public final class DeleteEvents implements Closeable {
  private final Events events =
      new Events(TypeDescription.createStruct(), VectorizedRowBatch.DEFAULT_SIZE);
  private final RecordReader reader;
  private int position;

  /** Closes the file's reader. */
  public DeleteEvents(Reader file) throws IOException {
    try (Reader opened = file) {
      boolean[] included = new boolean[opened.getSchema().getMaximumId() + 1];
      Arrays.fill(included, 0, Events.ROW + 1, true);
      reader = opened.rows(opened.options().include(included).skipCorruptRecords(false));
    }
  }

  public boolean next() throws IOException {
    if (++position < events.batch().size) {
      return true;
    }
    position = 0;
    return reader.nextBatch(events.batch());
  }

  /** Takes one of the columns that {@link Events} names. */
  public long get(int column) {
    return events.get(column, position);
  }

  public RowId id() {
    return events.idAt(position);
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
