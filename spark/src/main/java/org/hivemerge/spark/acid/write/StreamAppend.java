package org.hivemerge.spark.acid.write;

import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.connector.write.PhysicalWriteInfo;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.connector.write.streaming.StreamingDataWriterFactory;
import org.apache.spark.sql.connector.write.streaming.StreamingWrite;
import org.hivemerge.spark.acid.transaction.AcidTransaction;
import org.hivemerge.spark.acid.transaction.Intent;
import org.hivemerge.spark.acid.types.Alignment;
import org.jspecify.annotations.Nullable;

/** Appends each micro-batch exactly once. */
final class StreamAppend implements StreamingWrite {
  private final WriteTarget target;
  private final Alignment alignment;
  private final String query;
  private @Nullable MicroBatch current;

  StreamAppend(WriteTarget target, Alignment alignment, String query) {
    this.target = target;
    this.alignment = alignment;
    this.query = query;
  }

  @Override
  public StreamingDataWriterFactory createStreamingWriterFactory(PhysicalWriteInfo tasks) {
    current = new MicroBatch();
    return current.rows.writers(Operation.INSERT, alignment, tasks.numPartitions());
  }

  @Override
  public boolean useCommitCoordinator() {
    return false;
  }

  @Override
  public void commit(long batch, WriterCommitMessage[] reports) {
    Objects.requireNonNull(current).commit(batch, StagedFile.in(reports));
  }

  @Override
  public void abort(long batch, WriterCommitMessage[] reports) {
    if (current != null) {
      current.transaction.end();
    }
  }

  private final class MicroBatch {
    private final StreamMarks marks = new StreamMarks(target.settings, target.table.name(), query);
    private final AcidTransaction transaction =
        marks.addTo(Intent.toInsert(target.table)).begin(target.settings);
    private final TableWrite rows = new TableWrite(target, transaction);

    void commit(long batch, List<StagedFile> files) {
      if (!files.isEmpty() && marks.isNew(transaction, batch, false)) {
        rows.publish(files, Collections.emptySet());
        marks.note(transaction, batch);
      }
      transaction.commit();
    }
  }
}
