package org.hivemerge.spark.acid.table;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.MetadataColumn;
import org.apache.spark.sql.connector.catalog.SupportsMetadataColumns;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.SupportsRowLevelOperations;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TruncatableTable;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.RowLevelOperationBuilder;
import org.apache.spark.sql.connector.write.RowLevelOperationInfo;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.spark.acid.metastore.ConnectorOptions;
import org.hivemerge.spark.acid.metastore.HiveColumn;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.acid.metastore.Metastore;
import org.hivemerge.spark.acid.plans.PlannedTable;
import org.hivemerge.spark.acid.read.AcidScanBuilder;
import org.hivemerge.spark.acid.read.Versions;
import org.hivemerge.spark.acid.types.HiveTypes;
import org.hivemerge.spark.acid.types.RowIdColumn;
import org.hivemerge.spark.acid.write.AcidWriteBuilder;
import org.hivemerge.spark.acid.write.Replacement;
import org.hivemerge.spark.acid.write.RowChange;
import org.hivemerge.spark.acid.write.WriteTarget;
import org.hivemerge.spark.values.SparkNames;

/** A transactional table as Spark sees it. It holds no snapshot: each statement takes its own. */
public class AcidTable
    implements SupportsRead,
        SupportsWrite,
        SupportsRowLevelOperations,
        SupportsMetadataColumns,
        TruncatableTable,
        PlannedTable {
  public static final String PROVIDER = "hive-acid";

  final WriteTarget target;
  final HiveTable table;

  private final StructType schema;
  private final boolean truncatesOnlyWritten;
  private final Versions versions;

  /**
   * Spark loads the table anew for each statement, and uses one instance for a MERGE's two sides.
   */
  private volatile boolean isScanned;

  private boolean isForWrite;

  AcidTable(WriteTarget target, StructType schema) {
    this(target, schema, false, Versions.LATEST);
  }

  private AcidTable(
      WriteTarget target, StructType schema, boolean truncatesOnlyWritten, Versions versions) {
    this.versions = versions;
    this.target = target;
    this.table = target.table;
    this.schema = schema;
    this.truncatesOnlyWritten = truncatesOnlyWritten;
  }

  public static AcidTable inCatalog(ConnectorOptions settings, HiveTable table) {
    WriteTarget target = new WriteTarget(settings, table, true);
    return table.isPartitioned()
        ? new PartitionedAcidTable(target)
        : new AcidTable(target, HiveTypes.schemaOf(table.columns()));
  }

  /** Takes the hidden columns that are to be plain ones. */
  public static AcidTable of(
      ConnectorOptions settings,
      HiveTable table,
      Versions versions,
      List<RowIdColumn> shown,
      boolean truncatesOnlyWritten) {
    StructType schema = HiveTypes.schemaOf(table.columns());
    for (RowIdColumn column : shown) {
      schema = schema.add(column.columnName(), column.type());
    }
    return new AcidTable(
        new WriteTarget(settings, table, false), schema, truncatesOnlyWritten, versions);
  }

  @Override
  public TableName tableName() {
    return table.name();
  }

  @Override
  public Metastore metastore() {
    return target.settings.metastore();
  }

  /** Keeps Spark's cache from standing in for it, because a MERGE must see the table as it is. */
  public AcidTable forWrite() {
    isForWrite = true;
    return this;
  }

  public boolean hasPaddedText() {
    return table.columns().stream()
        .anyMatch(column -> column.type().toString().matches("(?is).*\\bchar\\(.*"));
  }

  /** By this, Spark finds a cached table again. */
  @Override
  public boolean equals(Object other) {
    if (!(other instanceof AcidTable) || isForWrite || ((AcidTable) other).isForWrite) {
      return other == this;
    }
    AcidTable that = (AcidTable) other;
    return tableName().equals(that.tableName())
        && metastore().sharesTransactionsWith(that.metastore())
        && schema.equals(that.schema)
        && versions.equals(that.versions);
  }

  @Override
  public int hashCode() {
    return tableName().hashCode();
  }

  @Override
  public String name() {
    return table.toString();
  }

  @Override
  @SuppressWarnings("deprecation") // Spark 3.5 has no default for it.
  public StructType schema() {
    return schema;
  }

  /** The metadata carries the comment and the default. */
  @Override
  public Column[] columns() {
    return Arrays.stream(schema.fields())
        .map(
            field ->
                Column.create(
                    field.name(),
                    field.dataType(),
                    true,
                    field.getComment().isDefined() ? field.getComment().get() : null,
                    field.metadata().json()))
        .toArray(Column[]::new);
  }

  @Override
  public MetadataColumn[] metadataColumns() {
    return RowIdColumn.hidden(!table.isInsertOnly());
  }

  @Override
  public Transform[] partitioning() {
    List<Transform> transforms = new ArrayList<>();
    for (HiveColumn column : table.partitionColumns()) {
      transforms.add(Expressions.identity(SparkNames.quoted(column.name())));
    }
    if (table.isBucketed()) {
      transforms.add(
          Expressions.bucket(
              table.buckets(),
              table.bucketColumns().stream().map(SparkNames::quoted).toArray(String[]::new)));
    }
    return transforms.toArray(new Transform[0]);
  }

  @Override
  public Map<String, String> properties() {
    Map<String, String> properties = table.properties();
    properties.put(TableCatalog.PROP_PROVIDER, PROVIDER);
    properties.put(TableCatalog.PROP_LOCATION, table.location());
    properties.put(TableCatalog.PROP_IS_MANAGED_LOCATION, "true");
    properties.put(TableCatalog.PROP_OWNER, table.owner());
    return properties;
  }

  @Override
  public Set<TableCapability> capabilities() {
    return EnumSet.of(
        TableCapability.BATCH_READ,
        TableCapability.MICRO_BATCH_READ,
        TableCapability.BATCH_WRITE,
        TableCapability.STREAMING_WRITE,
        TableCapability.TRUNCATE,
        TableCapability.OVERWRITE_BY_FILTER,
        TableCapability.OVERWRITE_DYNAMIC);
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    isScanned = true;
    if (!versions.areChanges()) {
      Versions.refuseChangesIn(options);
    }
    return new AcidScanBuilder(target.settings, table, schema, versions, options);
  }

  @Override
  public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    if (!versions.isLatest()) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_OPTION,
          "An earlier version of " + table + " cannot be written. Leave the version out.");
    }
    return new AcidWriteBuilder(target, info, () -> isScanned, truncatesOnlyWritten);
  }

  @Override
  public RowLevelOperationBuilder newRowLevelOperationBuilder(RowLevelOperationInfo info) {
    return () -> new RowChange(target, info.command(), () -> newScanBuilder(info.options()));
  }

  @Override
  public boolean truncateTable() {
    Replacement.truncate(target, partition -> true);
    return true;
  }
}
