package org.hivemerge.spark.acid;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.core.schema.Directory;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.spark.acid.metastore.ConnectorOptions;
import org.hivemerge.spark.acid.metastore.HiveColumn;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.acid.read.ValueScans;
import org.hivemerge.spark.acid.transaction.AcidTransaction;
import org.hivemerge.spark.acid.transaction.Statement;
import org.hivemerge.spark.store.Original;
import org.hivemerge.spark.values.SparkTypes;
import org.jspecify.annotations.Nullable;

/**
 * A transactional table in one transaction that only reads. It keeps the cleaner from its files.
 */
public final class AcidOriginal implements Original {
  private final AcidStore store;
  private final AcidTransaction transaction;
  private final TableName name;
  private final String record;
  private final Map<TableName, HiveTable> tables = new HashMap<>();
  private final Map<TableName, ValueScans> scans = new HashMap<>();

  private AcidOriginal(
      AcidStore store, AcidTransaction transaction, TableName name, String record) {
    this.store = store;
    this.transaction = transaction;
    this.name = name;
    this.record = record;
  }

  public static <T> T read(ConnectorOptions settings, TableName name, Function<Original, T> job) {
    AcidStore store = new AcidStore(settings);
    String record = store.recordOf(name).read();
    return Statement.readAnew(
        settings.metastore(),
        transaction -> job.apply(new AcidOriginal(store, transaction, name, record)));
  }

  @Override
  public TableName name() {
    return name;
  }

  @Override
  public Directory directory() {
    return store.settings.metastore().tables();
  }

  @Override
  public String record() {
    return record;
  }

  @Override
  public CommittedIds writes(TableName table) {
    scansOf(table);
    return transaction.seenWrites(table);
  }

  @Override
  public StructType columns(TableName table) {
    StructType columns = new StructType();
    for (HiveColumn column : tableOf(table).columns()) {
      StructField field =
          DataTypes.createStructField(
              column.name(), SparkTypes.declaredTypeOf(column.plain()), true);
      columns = columns.add(column.comment() == null ? field : field.withComment(column.comment()));
    }
    return columns;
  }

  @Override
  public Set<String> columnsWithDefault() {
    return store.tables().defaults(name).keySet();
  }

  @Override
  public Dataset<Row> rows(TableName table) {
    return scansOf(table).rows();
  }

  @Override
  public String mark(TableName table) {
    return scansOf(table).mark();
  }

  @Override
  public @Nullable Changes changesSince(TableName table, String mark) {
    return scansOf(table).changesSince(mark);
  }

  private HiveTable tableOf(TableName table) {
    return tables.computeIfAbsent(table, store::describe);
  }

  private ValueScans scansOf(TableName table) {
    return scans.computeIfAbsent(
        table, unused -> new ValueScans(store.settings, transaction, tableOf(table)));
  }
}
