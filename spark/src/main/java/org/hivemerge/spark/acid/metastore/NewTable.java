package org.hivemerge.spark.acid.metastore;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.SQLNotNullConstraint;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.hivemerge.core.schema.TableName;

/** A transactional ORC table that is yet to be created. */
public final class NewTable {
  static final String ORC_CLASSES = "org.apache.hadoop.hive.ql.io.orc.";

  final TableName name;
  private final Table table = new Table();
  private final List<HiveColumn> columns = new ArrayList<>();

  public NewTable(TableName name, List<HiveColumn> dataColumns, List<HiveColumn> partitionColumns) {
    this.name = name;
    columns.addAll(dataColumns);
    columns.addAll(partitionColumns);

    StorageDescriptor storage = new StorageDescriptor();
    storage.setCols(fields(dataColumns));
    storage.setInputFormat(ORC_CLASSES + "OrcInputFormat");
    storage.setOutputFormat(ORC_CLASSES + "OrcOutputFormat");
    storage.setSerdeInfo(new SerDeInfo(null, ORC_CLASSES + "OrcSerde", new HashMap<>()));
    storage.setSortCols(new ArrayList<>());
    storage.setParameters(new HashMap<>());

    table.setDbName(name.database());
    table.setTableName(name.table());
    table.setTableType("MANAGED_TABLE");
    table.setSd(storage);
    table.setPartitionKeys(fields(partitionColumns));
    clusterBy(Collections.emptyList(), -1);
    setProperty("transactional", "true");
    setProperty("transactional_properties", "default");
    setProperty("bucketing_version", "2");
  }

  public void clusterBy(List<String> bucketColumns, int count) {
    table.getSd().setBucketCols(bucketColumns);
    table.getSd().setNumBuckets(count);
  }

  public void locateAt(String folder) {
    table.getSd().setLocation(folder);
  }

  public void setProperty(String key, String value) {
    table.putToParameters(key, value);
  }

  Table toThrift(String catalog, String owner) {
    table.setCatName(catalog);
    table.setOwner(owner);
    return table;
  }

  List<SQLNotNullConstraint> notNullConstraints(String catalog) {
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
