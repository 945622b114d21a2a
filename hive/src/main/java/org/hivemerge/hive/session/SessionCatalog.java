package org.hivemerge.hive.session;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.metastore.Warehouse;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.TableMeta;
import org.apache.hadoop.hive.ql.io.AcidUtils;
import org.apache.hadoop.hive.ql.metadata.DefaultConstraint;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveOperationType;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.thrift.TException;
import org.hivemerge.core.acid.FullAcid;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.Column.Layout;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.Directory;
import org.hivemerge.core.schema.Mask;
import org.hivemerge.core.schema.StoredTimes;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.jspecify.annotations.Nullable;

/** The tables of a session, temporary ones included. */
public final class SessionCatalog implements Catalog {
  private static final int LONGEST_FOLDER_NAME = 255;

  private final SessionState session;

  public SessionCatalog(SessionState session) {
    this.session = session;
  }

  public String currentDatabase() {
    return session.getCurrentDatabase();
  }

  @Override
  public @Nullable TableSchema find(TableName name) {
    Table table = HiveTables.find(name);
    if (table == null) {
      return null;
    }
    return HiveTables.ask(
        "describe " + name,
        hive -> {
          Rights.requireDescribe(session, table);
          return schemaOf(table);
        });
  }

  @Override
  public @Nullable TableSchema peek(TableName name) {
    Table table = HiveTables.find(name);
    return table == null ? null : schemaOf(table);
  }

  @Override
  public boolean anyNear(TableName target, Predicate<TableSchema> test) {
    return HiveTables.ask(
        "list the tables around " + target, hive -> anyNear(target, test, hive.getMSC()));
  }

  private static boolean anyNear(
      TableName target, Predicate<TableSchema> test, IMetaStoreClient metastore) throws TException {
    Map<String, List<String>> near = new HashMap<>();
    for (Map.Entry<String, String> pattern : Directory.patternsNear(target).entrySet()) {
      for (TableMeta found :
          metastore.getTableMeta(
              pattern.getKey(), pattern.getValue(), Collections.singletonList("MANAGED_TABLE"))) {
        near.computeIfAbsent(found.getDbName(), unused -> new ArrayList<>())
            .add(found.getTableName());
      }
    }
    for (Map.Entry<String, List<String>> database : near.entrySet()) {
      if (metastore.getTableObjectsByName(database.getKey(), database.getValue()).stream()
          .anyMatch(table -> test.test(schemaOf(new Table(table))))) {
        return true;
      }
    }
    return false;
  }

  /** Nothing of them may be shown before {@link #mayDescribe} allows it. */
  public Set<TableName> tablesIn(String database) {
    return HiveTables.ask(
            "list the tables of " + database, hive -> hive.getMSC().getAllTables(database))
        .stream()
        .sorted()
        .map(table -> new TableName(database, table))
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  public boolean mayDescribe(TableName name) {
    try {
      return find(name) != null;
    } catch (SessionException denied) {
      return false;
    }
  }

  @Override
  public Set<String> columnsOf(String predicate) {
    return SyntaxTree.columnsOf(predicate);
  }

  @Override
  public List<Mask> masks(TableName name) {
    List<Mask> masks = new ArrayList<>();
    if (!Rights.canMask(session)) {
      return masks;
    }
    List<Table> tables =
        tablesBehind(name).stream()
            .map(HiveTables::find)
            .filter(Objects::nonNull)
            .collect(Collectors.toList());
    // A view's expanded text names each column that it reads, in backticks.
    String views =
        tables.stream()
            .filter(Table::isView)
            .map(Table::getViewExpandedText)
            .collect(Collectors.joining("\n"))
            .toLowerCase(Locale.ROOT);
    tables.forEach(table -> masks.addAll(Rights.masks(session, table)));
    masks.removeIf(
        mask ->
            !mask.table().equals(name)
                && !mask.affects(column -> views.contains("`" + column + "`")));
    return masks;
  }

  @Override
  public List<List<String>> partitions(TableName name) {
    return HiveTables.ask(
        "list the partitions of " + name,
        hive -> {
          List<List<String>> partitions = new ArrayList<>();
          for (String partition : HiveTables.partitionNames(name)) {
            partitions.add(new ArrayList<>(Warehouse.makeSpecFromName(partition).values()));
          }
          return partitions;
        });
  }

  @Override
  public Map<String, String> defaults(TableName name) {
    DefaultConstraint defaults =
        HiveTables.ask(
            "describe " + name,
            hive -> hive.getEnabledDefaultConstraints(name.database(), name.table()));
    return defaults == null ? Collections.emptyMap() : defaults.getColNameToDefaultValueMap();
  }

  @Override
  public StoredTimes storedTimes() {
    return StoredTimes.ORC;
  }

  @Override
  public String notWritable() {
    return FullAcid.IS_NOT;
  }

  @Override
  public String nullPartition() {
    return Objects.toString(
        session.getConf().getRaw("hive.exec.default.partition.name"), "__HIVE_DEFAULT_PARTITION__");
  }

  @Override
  public boolean holdsName(TableName name) {
    return name.table().length() <= LONGEST_FOLDER_NAME
        && TargetLease.fitsLocks(name.table(), session);
  }

  public void requireDescribe(TableName name) {
    find(name);
  }

  @Override
  public void requireSelect(TableName name) {
    Rights.require(session, name, HiveOperationType.QUERY, "SELECT * FROM ");
  }

  /** A temporary table can hide another, and would lend it its owner's rights. */
  public void requireCompact(TableName name) {
    Table table = HiveTables.find(name);
    if (table != null && table.isTemporary()) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_TARGET,
          name + " is a temporary table, which Hive cannot compact. Drop it.");
    }
    Rights.require(session, name, HiveOperationType.ALTERTABLE_COMPACT, "ALTER TABLE ");
  }

  /** The table itself and, for a view, all that it reads. It is empty if there is no such table. */
  public Set<TableName> tablesBehind(TableName name) {
    Set<TableName> found = new HashSet<>();
    addTablesBehind(name, found);
    return found;
  }

  private void addTablesBehind(TableName name, Set<TableName> found) {
    Table table = HiveTables.find(name);
    if (table != null && found.add(name) && table.isView()) {
      for (TableName read :
          SyntaxTree.tables(SyntaxTree.parse(table.getViewExpandedText()), name.database())) {
        // Even one that is gone, because a later step may have dropped it.
        addTablesBehind(read, found);
        found.add(read);
      }
    }
  }

  private static TableSchema schemaOf(Table table) {
    return new TableSchema(
        new TableName(table.getDbName(), table.getTableName()),
        kind(table),
        columns(table),
        table.getParameters(),
        table.getTTable().getCreateTime());
  }

  private static TableSchema.Kind kind(Table table) {
    if (table.isView()) {
      return TableSchema.Kind.VIEW;
    }
    return AcidUtils.isFullAcidTable(table) && !table.isMaterializedView()
        ? TableSchema.Kind.WRITABLE
        : TableSchema.Kind.OTHER_TABLE;
  }

  private static List<Column> columns(Table table) {
    List<String> bucketed = table.getBucketCols();
    List<Column> columns = new ArrayList<>();
    for (FieldSchema field : table.getCols()) {
      boolean buckets = bucketed != null && bucketed.contains(field.getName());
      columns.add(column(field, buckets ? Layout.BUCKET : Layout.PLAIN));
    }
    for (FieldSchema field : table.getPartCols()) {
      columns.add(column(field, Layout.PARTITION));
    }
    return columns;
  }

  private static Column column(FieldSchema field, Layout layout) {
    return new Column(field.getName(), ColumnType.parse(field.getType()), layout);
  }
}
