package org.hivemerge.spark.acid.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.hivemerge.core.acid.RowId;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.acid.types.Bucketing;
import org.hivemerge.spark.acid.types.PartitionValues;
import org.hivemerge.spark.store.RowWrite;
import org.hivemerge.spark.values.ValueType;
import org.jspecify.annotations.Nullable;

/**
 * Turns one table's inserts and deletes into records, which have one form for all tables of a
 * write.
 */
final class AcidRecords implements Serializable {
  /** The records of one file share it. */
  static final String GROUP = "file";

  static final StructType SCHEMA =
      new StructType()
          .add(GROUP, DataTypes.IntegerType)
          .add("table", DataTypes.IntegerType)
          .add("partition", DataTypes.StringType)
          .add("bucket", DataTypes.IntegerType)
          .add("write", DataTypes.LongType)
          .add("property", DataTypes.IntegerType)
          .add("row", DataTypes.LongType)
          .add("values", DataTypes.BinaryType);

  private static final long serialVersionUID = 1L;

  private final HiveTable table;
  private final int number;
  private transient @Nullable Inserts inserts;

  AcidRecords(HiveTable table, int number) {
    this.table = table;
    this.number = number;
  }

  InternalRow of(RowWrite change) {
    if (change.deleted == null) {
      return inserts().of(Objects.requireNonNull(change.inserted));
    }
    // As a Cursor has written it.
    ByteBuffer id = ByteBuffer.wrap(change.deleted.id);
    long write = id.getLong();
    int bucketProperty = id.getInt();
    long row = id.getLong();
    String partition = new String(change.deleted.id, id.position(), id.remaining(), UTF_8);
    return record(partition, RowId.bucketOf(bucketProperty), write, bucketProperty, row, null);
  }

  /** Takes a writer for each table of the write, and how many columns that table has. */
  static void write(InternalRow record, TaskWriter[] writers, int[] widths) {
    int table = record.getInt(1);
    if (record.isNullAt(7)) {
      writers[table].delete(
          record.getUTF8String(2),
          new RowId(record.getLong(4), record.getInt(5), record.getLong(6)));
    } else {
      byte[] bytes = record.getBinary(7);
      UnsafeRow row = new UnsafeRow(widths[table]);
      row.pointTo(bytes, bytes.length);
      writers[table].insert(row);
    }
  }

  private InternalRow record(
      String partition,
      int bucket,
      @Nullable Long write,
      @Nullable Integer bucketProperty,
      @Nullable Long row,
      byte @Nullable [] values) {
    int group = Objects.hash(number, partition, table.isBucketed() ? bucket : 0);
    return new GenericInternalRow(
        new Object[] {
          group,
          number,
          UTF8String.fromString(partition),
          bucket,
          write,
          bucketProperty,
          row,
          values
        });
  }

  private Inserts inserts() {
    if (inserts == null) {
      inserts = new Inserts();
    }
    return inserts;
  }

  private final class Inserts {
    final List<ValueType> types =
        table.layout().stream().map(ValueType::of).collect(Collectors.toList());
    private final UnsafeProjection packed =
        UnsafeProjection.create(types.stream().map(ValueType::sparkType).toArray(DataType[]::new));
    private final PartitionValues partitions = new PartitionValues(table);
    private final @Nullable Bucketing bucketing = table.isBucketed() ? Bucketing.of(table) : null;

    InternalRow of(InternalRow given) {
      UnsafeRow row = packed.apply(given);
      int first = table.dataColumns().size();
      GenericInternalRow partition = new GenericInternalRow(types.size() - first);
      for (int i = first; i < types.size(); i++) {
        partition.update(i - first, types.get(i).get(row, i));
      }
      return record(
          partitions.nameOf(partition),
          bucketing == null ? 0 : bucketing.bucketOf(row),
          null,
          null,
          null,
          row.copy().getBytes());
    }
  }
}
