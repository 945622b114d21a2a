package org.hivemerge.spark.acid.write;

import java.util.Collections;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.apache.spark.sql.connector.distributions.Distribution;
import org.apache.spark.sql.connector.expressions.SortOrder;
import org.apache.spark.sql.connector.write.DeltaBatchWrite;
import org.apache.spark.sql.connector.write.DeltaWrite;
import org.apache.spark.sql.connector.write.DeltaWriterFactory;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.PhysicalWriteInfo;
import org.apache.spark.sql.connector.write.RequiresDistributionAndOrdering;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.connector.write.streaming.StreamingWrite;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.spark.acid.transaction.AcidTransaction;
import org.hivemerge.spark.acid.types.Alignment;
import org.jspecify.annotations.Nullable;

/** A planned write of any kind. Its transaction begins when Spark runs it, before any scan. */
final class AcidWrite implements DeltaWrite, RequiresDistributionAndOrdering {
  private final WriteTarget target;
  private final Operation operation;
  private final String query;
  private final @Nullable Replacement replacement;
  private final @Nullable Alignment alignment;
  private final BooleanSupplier readsTarget;
  private final Layout layout;

  AcidWrite(
      WriteTarget target,
      Operation operation,
      LogicalWriteInfo info,
      @Nullable Replacement replacement,
      BooleanSupplier readsTarget) {
    target.requireAllowed(operation);
    this.target = target;
    this.operation = operation;
    this.query = info.queryId();
    this.replacement = replacement;
    // A MERGE that only deletes has no columns either.
    boolean hasRows = info.schema().fields().length > 0;
    this.alignment = hasRows ? new Alignment(info.schema(), target.table) : null;
    this.readsTarget = readsTarget;
    this.layout = new Layout(target, hasRows ? operation : Operation.DELETE);
  }

  @Override
  public String toString() {
    return operation + " " + target.table;
  }

  @Override
  public Distribution requiredDistribution() {
    return layout.distribution();
  }

  @Override
  public boolean distributionStrictlyRequired() {
    return layout.needsOneTaskPerBucket();
  }

  @Override
  public SortOrder[] requiredOrdering() {
    return layout.ordering();
  }

  @Override
  public DeltaBatchWrite toBatch() {
    // Spark plans a MERGE that only inserts as an insert that reads its own table.
    Operation locking =
        operation == Operation.INSERT && readsTarget.getAsBoolean() ? Operation.MERGE : operation;
    return new Batch(locking.intentOn(target.table).begin(target.settings));
  }

  @Override
  public StreamingWrite toStreaming() {
    if (operation != Operation.INSERT || alignment == null) {
      throw Refusal.of(
          ErrorCode.MERGE_UNSUPPORTED,
          "A stream can only append to "
              + target.table
              + ". Use the output mode append, or run a MERGE in foreachBatch.");
    }
    return new StreamAppend(target, alignment, query);
  }

  private final class Batch implements DeltaBatchWrite {
    private final AcidTransaction transaction;
    private final TableWrite write;

    Batch(AcidTransaction transaction) {
      this.transaction = transaction;
      this.write = new TableWrite(target, transaction);
    }

    @Override
    public DeltaWriterFactory createBatchWriterFactory(PhysicalWriteInfo tasks) {
      return write.writers(operation, alignment, tasks.numPartitions());
    }

    /** Attempts share no file, and only the one that Spark accepts is published. */
    @Override
    public boolean useCommitCoordinator() {
      return false;
    }

    @Override
    public void commit(WriterCommitMessage[] reports) {
      List<StagedFile> files = StagedFile.in(reports);
      write.publish(
          files, replacement == null ? Collections.emptySet() : replacement.partitions(files));
      transaction.commit();
    }

    @Override
    public void abort(WriterCommitMessage[] reports) {
      transaction.end();
    }
  }
}
