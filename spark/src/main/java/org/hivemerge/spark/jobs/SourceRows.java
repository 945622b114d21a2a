package org.hivemerge.spark.jobs;

import java.io.Serializable;
import java.util.Iterator;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.hivemerge.core.columns.Batch;
import org.hivemerge.spark.store.Iterators;
import org.hivemerge.spark.store.RowAddress;
import org.hivemerge.spark.store.Scans;
import org.hivemerge.spark.values.VectorColumn;
import org.jspecify.annotations.Nullable;

/** The rows of the source, which come in the same order in each pass. */
final class SourceRows {
  /** Each element is a row, or a reader's batch of them. */
  final JavaRDD<?> reads;

  final SourceLayout layout;

  SourceRows(JavaRDD<?> reads, SourceLayout layout) {
    this.reads = reads;
    this.layout = layout;
  }

  /** A source row's work for the edits that name it. */
  interface Work<T> extends Serializable {
    BiFunction<KeyedEdit, InternalRow, T> inTask();
  }

  /** For a pass that reads few columns. */
  JavaRDD<InternalRow> all() {
    return Scans.rowsIn(reads);
  }

  /** Takes each edit to the task that reads its source row. So no wide row is shuffled for it. */
  <T> JavaRDD<T> fetch(Batch batch, JavaRDD<byte[]> edits, Work<T> work) {
    SourceLayout columns = layout;
    return reads.zipPartitions(
        RowAddress.route(KeyedEdit.byAddress(edits, edit -> edit.source), reads.getNumPartitions())
            .values(),
        (own, requests) -> new Fetch(batch, columns, own, requests).through(work.inTask()));
  }

  /** Copies a few wanted rows at a time out of their batch. */
  private static final class Fetch {
    private final Batch batch;
    private final Iterator<?> reads;
    private final Iterator<KeyedEdit> requests;
    private final VectorColumn[] columns;
    private final KeyedEdit[] edits = new KeyedEdit[VectorColumn.MOST_ROWS];
    private final int[] positions = new int[VectorColumn.MOST_ROWS];
    private final GenericInternalRow copy;
    private @Nullable KeyedEdit ahead;
    private Object read = InternalRow.empty();

    // The rows of the task that the present read has.
    private long first;
    private long end;

    private int count;
    private int given;

    Fetch(Batch batch, SourceLayout layout, Iterator<?> reads, Iterator<byte[]> requests) {
      this.batch = batch;
      this.reads = reads;
      this.requests = Iterators.map(requests, KeyedEdit::unpack);
      columns =
          IntStream.range(0, layout.schema.length())
              .mapToObj(i -> new VectorColumn(layout.typeAt(i)))
              .toArray(VectorColumn[]::new);
      copy = new GenericInternalRow(columns.length);
    }

    <T> Iterator<T> through(BiFunction<KeyedEdit, InternalRow, T> work) {
      return Iterators.from(
          () -> {
            if (given == count && !nextBlock()) {
              return null;
            }
            int i = given++;
            return work.apply(
                edits[i], read instanceof ColumnarBatch ? copyOf(i) : (InternalRow) read);
          });
    }

    private InternalRow copyOf(int loaded) {
      for (int i = 0; i < columns.length; i++) {
        copy.update(i, columns[i].get(loaded));
      }
      return copy;
    }

    private boolean nextBlock() {
      count = 0;
      given = 0;
      while (count < edits.length && (ahead != null || requests.hasNext())) {
        ahead = ahead == null ? requests.next() : ahead;
        long wanted = RowAddress.rowOf(Objects.requireNonNull(ahead.edit.source).address);
        if (wanted < end) {
          positions[count] = (int) (wanted - first);
          edits[count++] = ahead;
          ahead = null;
        } else if (count == 0) {
          nextRead();
        } else {
          break;
        }
      }
      for (int i = 0; read instanceof ColumnarBatch && i < columns.length; i++) {
        columns[i].load(((ColumnarBatch) read).column(i), positions, count);
      }
      return count > 0;
    }

    private void nextRead() {
      if (!reads.hasNext()) {
        throw batch.changed();
      }
      read = reads.next();
      first = end;
      end += read instanceof ColumnarBatch ? ((ColumnarBatch) read).numRows() : 1;
    }
  }
}
