package org.hivemerge.spark.acid.read;

import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.io.sarg.SearchArgument;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.apache.orc.TypeDescription;
import org.hivemerge.core.acid.BucketFiles;
import org.hivemerge.core.acid.DeletedRows;
import org.hivemerge.core.acid.RowId;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.spark.acid.files.DataFile;
import org.hivemerge.spark.acid.orc.Events;
import org.hivemerge.spark.acid.orc.FileColumns;
import org.hivemerge.spark.acid.orc.Selection;
import org.hivemerge.spark.acid.read.Split.Slice;
import org.jspecify.annotations.Nullable;

/** Reads a slice's rows, and selects those that are committed and not deleted. */
final class SliceReader implements Closeable {
  /** ORC's index has an entry for so many rows, by default. */
  private static final int ROWS_WORTH_A_SEEK = 10_000;

  private final DataFile file;
  private final Split.Rows wanted;
  private final CommittedIds writes;
  private final CommittedIds earlierWrites;
  private final Events events;
  private final Selection selection;
  private final boolean holdsEvents;
  private final boolean checksWrites;
  private final boolean numbersRows;
  private final DeletedRows deleted;
  private final DeletedRows deletedEarlier;
  private final VectorizedRowBatch batch;
  private final RecordReader rows;
  private long firstRow;

  SliceReader(
      Slice slice,
      Split split,
      Output output,
      @Nullable SearchArgument filter,
      Deletes deletes,
      Configuration conf)
      throws IOException {
    this.file = slice.file;
    this.wanted = split.rows;
    this.writes = split.writes;
    this.earlierWrites = split.earlierWrites;
    this.events = output.events;
    this.selection = output.selection;
    try (Reader reader = file.open(conf)) {
      holdsEvents = Events.areIn(reader.getSchema());
      checksWrites = holdsEvents && (file.needsRowCheck || wanted != Split.Rows.ALL);
      deleted = deletes.load(slice, reader, writes);
      deletedEarlier =
          wanted == Split.Rows.DELETED
              ? deletes.load(slice, reader, earlierWrites)
              : new DeletedRows();
      boolean needsIds = output.needsRowIds || !deleted.isEmpty();
      numbersRows = needsIds && !holdsEvents;
      batch = holdsEvents ? events.batch() : events.plainRows();

      Reader.Options options =
          reader
              .options()
              .range(slice.start, slice.length)
              .schema(holdsEvents ? events.schema() : output.rowType)
              .include(included(output, needsIds))
              .forcePositionalEvolution(
                  FileColumns.pairByPosition(file.uri, reader.getSchema(), output.rowType, conf))
              .isSchemaEvolutionCaseAware(false)
              .allowSARGToFilter(false)
              .skipCorruptRecords(false);
      // Rows that ORC skipped could put the numbers of plain rows out.
      if (filter != null && !numbersRows) {
        options.searchArgument(filter, new String[0]);
      }
      rows = reader.rows(options);
    }
  }

  /** Returns false at the end. Otherwise at least one row is selected. */
  boolean next() throws IOException {
    do {
      firstRow = rows.getRowNumber();
      if (!rows.nextBatch(batch)) {
        return false;
      }
      if (numbersRows) {
        numberFrom(file.firstRowNumber + firstRow);
      }
      select();
    } while (selection.size() == 0);
    return true;
  }

  /** Where in the file a selected row lies. ORC has passed any skipped rows before it reads. */
  long numberOf(int selected) {
    return firstRow + selection.position(selected);
  }

  /** Tells whether it has skipped to that row of the file, which it does only if that is far. */
  boolean skipTo(long row) throws IOException {
    boolean isFar = row - rows.getRowNumber() > ROWS_WORTH_A_SEEK;
    if (isFar) {
      rows.seekToRow(row);
    }
    return isFar;
  }

  @Override
  public void close() throws IOException {
    rows.close();
  }

  private boolean[] included(Output output, boolean needsIds) {
    TypeDescription schema = holdsEvents ? events.schema() : output.rowType;
    boolean[] included = new boolean[schema.getMaximumId() + 1];
    included[0] = true;
    if (holdsEvents) {
      // The root has id 0, so each event column's id is one more than its position.
      Arrays.fill(included, Events.ORIGINAL_WRITE + 1, Events.ROW_NUMBER + 2, needsIds);
      included[Events.CURRENT_WRITE + 1] = checksWrites;
    }
    output.include(holdsEvents ? schema.getChildren().get(Events.ROW) : schema, included);
    return included;
  }

  /** Gives plain rows the ids that Hive gives them. */
  private void numberFrom(long firstRow) {
    if (file.bucket == BucketFiles.NO_BUCKET) {
      throw Refusal.of(
          ErrorCode.MERGE_UNSUPPORTED,
          "The rows of "
              + file.uri
              + " have no ids, because its name holds no bucket."
              + " Rewrite the table with INSERT OVERWRITE.");
    }
    events.numbers(Events.ORIGINAL_WRITE).fill(file.lastWrite);
    events.numbers(Events.BUCKET_PROPERTY).fill(RowId.bucketProperty(file.bucket, file.statement));
    LongColumnVector numbers = events.numbers(Events.ROW_NUMBER);
    numbers.isRepeating = false;
    for (int row = 0; row < batch.size; row++) {
      numbers.vector[row] = firstRow + row;
    }
  }

  private void select() {
    if (wanted == Split.Rows.ADDED) {
      selection.take(
          batch.size,
          row ->
              writes.isCommitted(writeOf(row))
                  && !earlierWrites.isCommitted(writeOf(row))
                  && !isIn(deleted, row));
    } else if (wanted == Split.Rows.DELETED) {
      selection.take(
          batch.size,
          row ->
              earlierWrites.isCommitted(writeOf(row))
                  && isIn(deleted, row)
                  && !isIn(deletedEarlier, row));
    } else if (!checksWrites && deleted.isEmpty()) {
      selection.takeAll(batch.size);
    } else {
      selection.take(
          batch.size,
          row -> (!checksWrites || writes.isCommitted(writeOf(row))) && !isIn(deleted, row));
    }
  }

  private long writeOf(int row) {
    return holdsEvents ? events.get(Events.CURRENT_WRITE, row) : file.lastWrite;
  }

  private boolean isIn(DeletedRows some, int row) {
    return !some.isEmpty()
        && some.contains(
            events.get(Events.ORIGINAL_WRITE, row),
            (int) events.get(Events.BUCKET_PROPERTY, row),
            events.get(Events.ROW_NUMBER, row));
  }
}
