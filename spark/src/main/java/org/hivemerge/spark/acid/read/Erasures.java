package org.hivemerge.spark.acid.read;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.hash.RowEncoder;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.sidetables.ErasedKeys;
import org.hivemerge.core.sidetables.SideTableNames;
import org.hivemerge.spark.acid.metastore.ConnectorOptions;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.acid.metastore.Tables;
import org.hivemerge.spark.acid.transaction.Statement;
import org.hivemerge.spark.acid.types.RowIdColumn;
import org.hivemerge.spark.store.Frames;
import org.hivemerge.spark.store.Iterators;
import org.hivemerge.spark.values.ValueType;

/**
 * Keeps erased keys out of a table's earlier versions, whose files hold them until a compaction.
 * Among changes, a deleted row of such a key stays, with nothing but the key.
 */
final class Erasures {
  private final ConnectorOptions settings;
  private final ReadPlan plan;
  private final List<TableName> lists = new ArrayList<>();
  private final List<Column> key = new ArrayList<>();

  Erasures(ConnectorOptions settings, ReadPlan plan) {
    this.settings = settings;
    this.plan = plan;
    Tables tables = settings.metastore().tables();
    TableSchema table = tables.peek(plan.table.name());
    if (table == null) {
      return;
    }
    if (SideTableNames.mayHoldValues(table)) {
      throw Refusal.of(
          ErrorCode.MERGE_UNSUPPORTED,
          "An earlier version of " + table + " could show erased values. Read the table as it is.");
    }
    lists.addAll(new SideTableNames(tables, table).erasedLists());
    TableSchema first = lists.isEmpty() ? null : tables.peek(lists.get(0));
    if (first != null) {
      key.addAll(ErasedKeys.digested(table, first));
    }
  }

  boolean exist() {
    return !key.isEmpty();
  }

  /** They read row by row. A stream of appended rows has no way to show a deleted one. */
  PartitionReaderFactory readers(boolean refusesDeletes) {
    Set<String> digests = new HashSet<>();
    for (TableName name : lists) {
      settings.metastore().tables().find(name).ifPresent(list -> digests.addAll(digestsIn(list)));
    }
    // The tasks get all that the factory refers to, so it must not refer to this object.
    ReadPlan scan = plan;
    List<Column> keyColumns = key;
    Broadcast<Set<String>> erased = Frames.context().broadcast(digests);
    Broadcast<SerializableConfiguration> conf = ReaderFactory.sharedConf(settings);
    return split -> {
      Reader reader =
          new Reader(scan, keyColumns, erased.value(), (Split) split, conf.value().value());
      if (refusesDeletes && reader.areDeleted && reader.next()) {
        reader.close();
        throw Refusal.of(
            ErrorCode.MERGE_UNSUPPORTED,
            "Rows of "
                + scan.table
                + " that the stream has read were since updated or deleted. To read those changes too, set from_version. To pass over the deletes, set deletes to ignore.");
      }
      return reader;
    };
  }

  private List<String> digestsIn(HiveTable list) {
    StructType digest = new StructType().add("digest", DataTypes.StringType);
    return Statement.read(
        settings.metastore(),
        transaction ->
            RowScan.of(new LockedTable(settings, transaction, list))
                .read(
                    digest,
                    rows -> Iterators.map(rows, at -> String.valueOf(at.row().getUTF8String(0))))
                .collect());
  }

  /** Its rows have the key once more after the scan's columns, in the types that are hashed. */
  private static final class Reader implements PartitionReader<InternalRow> {
    private final StructField[] fields;
    private final boolean[] isShown;
    private final List<ValueType> keyTypes = new ArrayList<>();
    private final Set<String> digests;
    private final boolean areDeleted;
    private final Cursor rows;
    private final RowEncoder encoder = new RowEncoder();
    private InternalRow row = new GenericInternalRow(0);

    Reader(ReadPlan plan, List<Column> key, Set<String> digests, Split split, Configuration conf) {
      this.digests = digests;
      areDeleted = split.rows == Split.Rows.DELETED;
      fields = plan.output.fields();
      isShown = new boolean[fields.length];
      for (int i = 0; i < fields.length; i++) {
        String name = fields[i].name();
        isShown[i] =
            key.stream().anyMatch(column -> column.name().equals(name))
                || plan.rowIdColumn(name)
                    .filter(hidden -> hidden != RowIdColumn.PARTITION)
                    .isPresent();
      }
      StructType columns = plan.output;
      for (Column column : key) {
        ValueType type = ValueType.of(column);
        keyTypes.add(type);
        columns = columns.add(column.name(), type.sparkType());
      }
      ReadPlan withKey =
          new ReadPlan(plan.table, columns, plan.filters, plan.truncatesNanos, plan.versions);
      rows = new Cursor(withKey, split, 0, conf);
    }

    @Override
    public boolean next() {
      while (rows.next()) {
        row = rows.row();
        if (!isErased()) {
          return true;
        }
        if (areDeleted) {
          row = keyAlone();
          return true;
        }
      }
      return false;
    }

    @Override
    public InternalRow get() {
      return row;
    }

    @Override
    public void close() {
      rows.close();
    }

    private boolean isErased() {
      if (digests.isEmpty()) {
        return false;
      }
      encoder.startRow();
      for (int part = 0; part < keyTypes.size(); part++) {
        keyTypes.get(part).hash(row, fields.length + part, encoder);
      }
      return digests.contains(encoder.hash128());
    }

    private InternalRow keyAlone() {
      GenericInternalRow shown = new GenericInternalRow(fields.length);
      for (int i = 0; i < fields.length; i++) {
        if (isShown[i] && !row.isNullAt(i)) {
          shown.update(i, row.get(i, fields[i].dataType()));
        }
      }
      return shown;
    }
  }
}
