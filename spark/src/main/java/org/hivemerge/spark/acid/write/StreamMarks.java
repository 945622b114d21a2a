package org.hivemerge.spark.acid.write;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.sidetables.SideTableNames;
import org.hivemerge.spark.acid.metastore.ConnectorOptions;
import org.hivemerge.spark.acid.metastore.HiveColumn;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.acid.metastore.NewTable;
import org.hivemerge.spark.acid.metastore.PartitionName;
import org.hivemerge.spark.acid.metastore.Tables;
import org.hivemerge.spark.acid.read.NewestRows;
import org.hivemerge.spark.acid.transaction.AcidTransaction;
import org.hivemerge.spark.acid.transaction.Intent;
import org.hivemerge.spark.acid.types.Alignment;
import org.hivemerge.spark.store.MicroBatch;
import org.jspecify.annotations.Nullable;

/**
 * Notes a stream's micro-batches in a side table, each in the transaction that writes it. Hive 3
 * ignores the note that a commit can carry.
 */
public final class StreamMarks {

  private static final String FORMAT_WITHOUT_DIGESTS = "1";
  private static final String FORMAT = "2";
  private static final String BATCH = "batch_id";
  private static final String DIGEST = "batch_digest";
  private static final String QUERY = "query_id";

  private final ConnectorOptions settings;
  private final TableName target;
  private final HiveTable side;
  private final String query;

  /**
   * Creates the side table if need be. The query's id is the one in its checkpoint, which a restart
   * keeps.
   */
  public StreamMarks(ConnectorOptions settings, TableName target, String query) {
    this.settings = settings;
    this.target = target;
    this.query = query;
    side = sideTable(settings.metastore().tables(), target);
  }

  /** The lease keeps out a second driver of this query, such as one that was taken for dead. */
  public Intent addTo(Intent write) {
    return write.withLease(side.name().withSuffix("/" + query)).alsoSharing(side.name());
  }

  /** See {@link MicroBatch#follows}. */
  public boolean isNew(AcidTransaction transaction, long batch, boolean takesRowsTwice) {
    List<@Nullable Long[]> notes =
        NewestRows.highest(
            settings,
            side,
            transaction.read(settings, side),
            PartitionName.of(side.partitionColumns(), Collections.singletonList(query)),
            BATCH,
            DIGEST);
    long last = notes.isEmpty() ? -1 : Objects.requireNonNull(notes.get(0)[0]);
    return new MicroBatch(query, batch)
        .follows(
            target,
            last,
            // A note of the first format has only its number to go by.
            digest -> notes.stream().anyMatch(note -> note[1] == null || note[1] == digest),
            takesRowsTwice,
            settings.hadoopConf());
  }

  public void note(AcidTransaction transaction, long batch) {
    StructType columns =
        new StructType()
            .add(BATCH, DataTypes.LongType)
            .add(DIGEST, DataTypes.LongType)
            .add(QUERY, DataTypes.StringType);
    long digest = new MicroBatch(query, batch).digest(settings.hadoopConf());
    InternalRow row =
        new GenericInternalRow(new Object[] {batch, digest, UTF8String.fromString(query)});
    TableWrite write = new TableWrite(new WriteTarget(settings, side, false), transaction);
    try (TaskWriter writer =
        new TaskWriter(write.writers(Operation.INSERT, new Alignment(columns, side), 1), 0, 0)) {
      writer.insert(row);
      write.publish(StagedFile.in(writer.commit()), Collections.emptySet());
    }
  }

  private static HiveTable sideTable(Tables tables, TableName target) {
    SideTableNames names = tables.sideTablesOf(target);
    TableName name = names.of(SideTableNames.Kind.STREAMS);
    HiveColumn digest = new HiveColumn(DIGEST, "bigint");
    TableSchema stored = tables.peek(name);
    if (stored == null) {
      NewTable design =
          new NewTable(
              name,
              Arrays.asList(new HiveColumn(BATCH, "bigint"), digest),
              Collections.singletonList(new HiveColumn(QUERY, "string")));
      design.setProperty(SideTableNames.STREAMS_FORMAT, FORMAT);
      design.setProperty("comment", "The micro-batches that Spark has written to " + target);
      tables.create(design);
    } else if (FORMAT_WITHOUT_DIGESTS.equals(
        stored.properties().get(SideTableNames.STREAMS_FORMAT))) {
      tables.alter(
          name,
          Collections.singletonList(digest),
          Collections.singletonMap(SideTableNames.STREAMS_FORMAT, FORMAT));
    }
    if (!names.isListed(SideTableNames.Kind.STREAMS)) {
      tables.alter(target, Collections.emptyList(), names.missingNote(false, false));
    }
    return tables
        .findIfTransactional(name)
        .filter(table -> FORMAT.equals(table.properties().get(SideTableNames.STREAMS_FORMAT)))
        .orElseThrow(
            () ->
                Refusal.of(
                    ErrorCode.MERGE_BAD_TARGET,
                    "A stream notes its batches in "
                        + name
                        + ", and a table of another kind or release has that name. Rename it."));
  }
}
