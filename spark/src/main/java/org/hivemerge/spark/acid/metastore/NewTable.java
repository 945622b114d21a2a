package org.hivemerge.spark.acid.metastore;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.SQLNotNullConstraint;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.hivemerge.core.schema.TableName;
import org.jspecify.annotations.Nullable;

/** A transactional ORC table that is yet to be created. */
public final class NewTable {
  static final String ORC_CLASSES = "org.apache.hadoop.hive.ql.io.orc.";

  private final TableName name;
  private final List<HiveColumn> dataColumns;
  private final List<HiveColumn> partitionColumns;
  private final Map<String, String> properties = new HashMap<>();
  private List<String> bucketColumns = Collections.emptyList();
  private int buckets = -1;
  private @Nullable String location;

  public NewTable(TableName name, List<HiveColumn> dataColumns, List<HiveColumn> partitionColumns) {
    this.name = name;
    this.dataColumns = dataColumns;
    this.partitionColumns = partitionColumns;
    properties.put("transactional", "true");
    properties.put("transactional_properties", "default");
    properties.put("bucketing_version", "2");
  }

  public TableName name() {
    return name;
  }

  public void clusterBy(List<String> columns, int count) {
    bucketColumns = columns;
    buckets = count;
  }

  public void locateAt(String folder) {
    location = folder;
  }

  public void setProperty(String key, String value) {
    properties.put(key, value);
  }

  Table toThrift(String catalog, String owner) {
    StorageDescriptor storage = new StorageDescriptor();
    storage.setCols(fields(dataColumns));
    storage.setLocation(location);
    storage.setInputFormat(ORC_CLASSES + "OrcInputFormat");
    storage.setOutputFormat(ORC_CLASSES + "OrcOutputFormat");
    storage.setSerdeInfo(new SerDeInfo(null, ORC_CLASSES + "OrcSerde", new HashMap<>()));
    storage.setNumBuckets(buckets);
    storage.setBucketCols(bucketColumns);
    storage.setSortCols(new ArrayList<>());
    storage.setParameters(new HashMap<>());

    Table table = new Table();
    table.setCatName(catalog);
    table.setDbName(name.database());
    table.setTableName(name.table());
    table.setOwner(owner);
    table.setTableType("MANAGED_TABLE");
    table.setSd(storage);
    table.setPartitionKeys(fields(partitionColumns));
    table.setParameters(properties);
    return table;
  }

  List<SQLNotNullConstraint> notNullConstraints(String catalog) {
    List<HiveColumn> columns = new ArrayList<>(dataColumns);
    columns.addAll(partitionColumns);
    return columns.stream()
        .filter(HiveColumn::isNotNull)
        .map(
            column ->
                new SQLNotNullConstraint(
                    catalog, name.database(), name.table(), column.name(), null, true, false, true))
        .collect(Collectors.toList());
  }

  static List<FieldSchema> fields(List<HiveColumn> columns) {
    return columns.stream()
        .map(column -> new FieldSchema(column.name(), column.typeAsStored(), column.comment()))
        .collect(Collectors.toList());
  }
}
