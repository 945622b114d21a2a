package org.hivemerge.spark.jobs;

import java.io.Serializable;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.hivemerge.core.acid.Lease;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.Mask;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.spark.acid.metastore.ConnectorOptions;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.acid.metastore.Metastore;
import org.hivemerge.spark.acid.metastore.PartitionName;
import org.jspecify.annotations.Nullable;

/**
 * The tables of one merge. The driver asks the metastore once for each, and its answers go with the
 * tasks, which then make the same {@link Merge}.
 */
final class KnownTables implements Catalog, Serializable {
  private static final long serialVersionUID = 1L;

  private final transient @Nullable ConnectorOptions settings;
  private final HashMap<TableName, @Nullable TableSchema> schemas = new HashMap<>();
  private final HashMap<String, Set<String>> predicates = new HashMap<>();

  private final HashMap<TableName, Boolean> searches = new HashMap<>();

  KnownTables(ConnectorOptions settings) {
    this.settings = settings;
  }

  /** For the source, which is in no metastore. */
  void add(TableSchema table) {
    schemas.put(table.name(), table);
  }

  @Override
  public @Nullable TableSchema find(TableName name) {
    if (!schemas.containsKey(name)) {
      schemas.put(name, metastore().tables().peek(name));
    }
    return schemas.get(name);
  }

  /** Spark goes by file rights alone. */
  @Override
  public @Nullable TableSchema peek(TableName name) {
    return find(name);
  }

  /** A merge asks only whether another table lists the memory that has its target's name. */
  @Override
  public boolean anyNear(TableName target, Predicate<TableSchema> test) {
    return searches.computeIfAbsent(target, unused -> metastore().tables().anyNear(target, test));
  }

  /** Empty if there is no such table. */
  Map<String, String> properties(TableName name) {
    TableSchema table = find(name);
    return table == null ? Collections.emptyMap() : table.properties();
  }

  /** All that a scan or a write needs of a table, as it is now. */
  HiveTable describe(TableName name) {
    return metastore()
        .tables()
        .find(name)
        .orElseThrow(
            () ->
                new Refusal(
                    ErrorCode.MERGE_CONFLICT,
                    name + " was dropped during the merge, and nothing was written."));
  }

  @Override
  public Set<String> columnsOf(String predicate) {
    return predicates.computeIfAbsent(predicate, SqlText::columnsOf);
  }

  @Override
  public List<Mask> masks(TableName name) {
    return Collections.emptyList();
  }

  @Override
  public List<List<String>> partitions(TableName name) {
    return metastore().partitions().names(describe(name)).stream()
        .map(PartitionName::values)
        .collect(Collectors.toList());
  }

  @Override
  public String nullPartition() {
    return PartitionName.DEFAULT;
  }

  @Override
  public boolean holdsName(TableName name) {
    return name.table().length() <= Lease.LONGEST_LOCK_NAME;
  }

  private Metastore metastore() {
    return Objects.requireNonNull(settings, "Only the driver asks the metastore").metastore();
  }
}
