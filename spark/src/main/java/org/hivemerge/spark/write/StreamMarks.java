package org.hivemerge.spark.write;

import java.util.Collections;
import java.util.OptionalLong;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.spark.metastore.HiveColumn;
import org.hivemerge.spark.metastore.HiveTable;
import org.hivemerge.spark.metastore.NewTable;
import org.hivemerge.spark.metastore.PartitionName;
import org.hivemerge.spark.metastore.Tables;
import org.hivemerge.spark.read.NewestRows;
import org.hivemerge.spark.transaction.Intent;
import org.hivemerge.spark.transaction.Transaction;
import org.hivemerge.spark.types.Alignment;

/**
 * Notes a stream's micro-batches in a side table, each in the transaction that writes it. Hive 3
 * ignores the note that a commit can carry.
 */
public final class StreamMarks {
  private static final String SUFFIX = "__streams";
  private static final String FORMAT_PROPERTY = "hive_merge.streams.format";
  private static final String FORMAT = "1";
  private static final String BATCH = "batch_id";
  private static final String QUERY = "query_id";

  private final TableName target;
  private final Target side;
  private final String query;

  /**
   * Creates the side table if need be. The query's id is the one in its checkpoint, which a restart
   * keeps.
   */
  public StreamMarks(Target target, String query) {
    this.target = target.table().name();
    this.query = query;
    side = new Target(target.settings(), sideTable(target), false);
  }

  /** The lease keeps out a second driver of this query, such as one that was taken for dead. */
  public Intent addTo(Intent write) {
    TableName name = side.table().name();
    return write.withLease(name.withSuffix("/" + query)).alsoInserting(name);
  }

  /** Refuses a batch that is older than the last one. */
  public boolean isNew(Transaction transaction, long batch) {
    HiveTable table = side.table();
    OptionalLong last =
        NewestRows.highest(
            side.settings(),
            table,
            transaction.read(side.settings(), table),
            PartitionName.of(table.partitionColumns(), Collections.singletonList(query)),
            BATCH);
    if (last.orElse(batch) > batch) {
      throw new Refusal(
          ErrorCode.MERGE_CONFLICT,
          "The stream is at batch "
              + batch
              + ", but "
              + target
              + " has its batch "
              + last.getAsLong()
              + " already. Its checkpoint was set back, or a second copy of it runs."
              + " Restore the checkpoint, or start with an empty one.");
    }
    return !last.isPresent() || last.getAsLong() < batch;
  }

  public void note(Transaction transaction, long batch) {
    StructType columns =
        new StructType().add(BATCH, DataTypes.LongType).add(QUERY, DataTypes.StringType);
    InternalRow row = new GenericInternalRow(new Object[] {batch, UTF8String.fromString(query)});
    TableWrite write = new TableWrite(side, transaction);
    try (TaskWriter writer =
        new TaskWriter(
            write.writers(Operation.INSERT, new Alignment(columns, side.table()), 1), 0, 0)) {
      writer.insert(row);
      write.publish(StagedFile.in(writer.commit()), Collections.emptySet());
    }
  }

  private static HiveTable sideTable(Target target) {
    Tables tables = target.metastore().tables();
    TableName name = target.table().name().withSuffix(SUFFIX);
    if (!tables.exists(name)) {
      NewTable design =
          new NewTable(
              name,
              Collections.singletonList(new HiveColumn(BATCH, "bigint", null, false, null)),
              Collections.singletonList(new HiveColumn(QUERY, "string", null, false, null)));
      design.setProperty(FORMAT_PROPERTY, FORMAT);
      design.setProperty(
          "comment", "The micro-batches that Spark has written to " + target.table());
      tables.create(design);
    }
    return tables
        .findIfTransactional(name)
        .filter(table -> FORMAT.equals(table.properties().get(FORMAT_PROPERTY)))
        .orElseThrow(
            () ->
                new Refusal(
                    ErrorCode.MERGE_BAD_TARGET,
                    "A stream notes its batches in "
                        + name
                        + ", and a table of another kind or release has that name. Rename it."));
  }
}
