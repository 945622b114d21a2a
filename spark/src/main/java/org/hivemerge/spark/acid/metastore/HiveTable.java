package org.hivemerge.spark.acid.metastore;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Order;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableName;

/** A transactional table as the metastore describes it. */
public final class HiveTable implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Table stored;
  private final ArrayList<HiveColumn> dataColumns = new ArrayList<>();
  private final ArrayList<HiveColumn> partitionColumns = new ArrayList<>();
  private final ArrayList<String> checks;

  /** Without its constraints. */
  HiveTable(Table stored) {
    this(stored, Collections.emptySet(), Collections.emptyMap(), Collections.emptyList());
  }

  /** Takes the columns' names in lower case. */
  HiveTable(Table stored, Set<String> notNull, Map<String, String> defaults, List<String> checks) {
    Function<FieldSchema, HiveColumn> column =
        field -> {
          String name = field.getName().toLowerCase(Locale.ROOT);
          return new HiveColumn(
              name,
              field.getType(),
              field.getComment(),
              notNull.contains(name),
              defaults.get(name));
        };
    this.stored = stored;
    stored.getSd().getCols().stream().map(column).forEach(dataColumns::add);
    stored.getPartitionKeys().stream().map(column).forEach(partitionColumns::add);
    this.checks = new ArrayList<>(checks);
  }

  Table stored() {
    return stored;
  }

  public TableName name() {
    return new TableName(stored.getDbName(), stored.getTableName());
  }

  public String location() {
    return stored.getSd().getLocation();
  }

  public String owner() {
    return String.valueOf(stored.getOwner());
  }

  /** The columns that the files hold. */
  public List<HiveColumn> dataColumns() {
    return Collections.unmodifiableList(dataColumns);
  }

  public List<HiveColumn> partitionColumns() {
    return Collections.unmodifiableList(partitionColumns);
  }

  public List<HiveColumn> columns() {
    List<HiveColumn> all = new ArrayList<>(dataColumns);
    all.addAll(partitionColumns);
    return all;
  }

  /** The columns, with their parts in the table's files. */
  public List<Column> layout() {
    List<Column> columns = new ArrayList<>();
    List<String> bucketColumns = bucketColumns();
    dataColumns.forEach(
        column ->
            columns.add(
                new Column(
                    column.name(),
                    column.type(),
                    bucketColumns.contains(column.name())
                        ? Column.Layout.BUCKET
                        : Column.Layout.PLAIN)));
    partitionColumns.forEach(
        column -> columns.add(new Column(column.name(), column.type(), Column.Layout.PARTITION)));
    return columns;
  }

  public boolean isPartitioned() {
    return !partitionColumns.isEmpty();
  }

  /** The expressions of the CHECK constraints that are enabled. */
  public List<String> checks() {
    return Collections.unmodifiableList(checks);
  }

  public Map<String, String> properties() {
    return new TreeMap<>(stored.getParameters());
  }

  /** In seconds since 1970. */
  public long createdAt() {
    return stored.getCreateTime();
  }

  public boolean isInsertOnly() {
    return "insert_only".equalsIgnoreCase(stored.getParameters().get("transactional_properties"));
  }

  public boolean allowsAutomaticCompaction() {
    return stored.getParameters().entrySet().stream()
        .noneMatch(
            property ->
                property.getKey().equalsIgnoreCase("no_auto_compaction")
                    && Boolean.parseBoolean(property.getValue()));
  }

  /** Whether Hive wrote the table for a materialized view. */
  boolean isView() {
    return stored.getTableType().endsWith("VIEW");
  }

  public void requireChangeable() {
    if (isView()) {
      throw Refusal.of(
          ErrorCode.MERGE_UNSUPPORTED, this + " is a materialized view. Rebuild it with Hive.");
    }
  }

  public boolean isBucketed() {
    StorageDescriptor storage = stored.getSd();
    return storage.getNumBuckets() > 0 && storage.getBucketColsSize() > 0;
  }

  public int buckets() {
    return stored.getSd().getNumBuckets();
  }

  public List<String> bucketColumns() {
    return isBucketed()
        ? stored.getSd().getBucketCols().stream()
            .map(name -> name.toLowerCase(Locale.ROOT))
            .collect(Collectors.toList())
        : Collections.emptyList();
  }

  public int bucketingVersion() {
    return "2".equals(stored.getParameters().get("bucketing_version")) ? 2 : 1;
  }

  /** The columns of SORTED BY, each with whether it ascends. */
  public Map<String, Boolean> sortColumns() {
    Map<String, Boolean> ascending = new LinkedHashMap<>();
    if (stored.getSd().isSetSortCols()) {
      for (Order order : stored.getSd().getSortCols()) {
        ascending.put(order.getCol().toLowerCase(Locale.ROOT), order.getOrder() == 1);
      }
    }
    return ascending;
  }

  boolean readsLike(HiveTable earlier) {
    return location().equals(earlier.location())
        && isInsertOnly() == earlier.isInsertOnly()
        && partitionColumns.toString().equals(earlier.partitionColumns.toString())
        && dataColumns.size() >= earlier.dataColumns.size()
        && dataColumns
            .subList(0, earlier.dataColumns.size())
            .toString()
            .equals(earlier.dataColumns.toString());
  }

  boolean writesLike(HiveTable earlier) {
    return readsLike(earlier) && rulesForRows().equals(earlier.rulesForRows());
  }

  private List<Object> rulesForRows() {
    List<Object> rules = new ArrayList<>(checks);
    Collections.addAll(rules, buckets(), bucketColumns(), bucketingVersion(), sortColumns());
    columns().forEach(column -> rules.add(column.isNotNull()));
    return rules;
  }

  @Override
  public String toString() {
    return name().toString();
  }
}
