package org.hivemerge.spark.lake;

import java.util.Arrays;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.NoSuchNamespaceException;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.analysis.TableAlreadyExistsException;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.SupportsNamespaces;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Directory;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.spark.lake.delta.DeltaTable;
import org.hivemerge.spark.lake.iceberg.IcebergTable;
import org.hivemerge.spark.lake.table.LakeErrors;
import org.hivemerge.spark.lake.table.LakeTable;
import org.hivemerge.spark.store.Frames;
import org.hivemerge.spark.store.Reflection;
import org.hivemerge.spark.values.SparkNames;
import org.jspecify.annotations.Nullable;

/**
 * The Iceberg and Delta tables of one of Spark's catalogs. A table's database starts with the
 * catalog's name. It knows the formats' classes by name, so it loads without them.
 */
public final class LakeCatalog implements Directory {
  private static final String ICEBERG = "org.apache.iceberg.";
  private static final String DELTA = "org.apache.spark.sql.delta.";

  private final TableCatalog catalog;

  public LakeCatalog(TableCatalog catalog) {
    this.catalog = catalog;
  }

  /** Tells whether a catalog of this class makes tables of either format. */
  public static boolean isOfFormat(String catalogClass) {
    return catalogClass.startsWith(ICEBERG) || catalogClass.startsWith(DELTA);
  }

  public String name() {
    return catalog.name();
  }

  /** Refuses a name whose capitals matter, because jobs know all names in lower case. */
  public TableName nameOf(Identifier typed) {
    TableName name = lowerCase(typed);
    if (!identifierOf(name).equals(typed)
        && catalog.tableExists(typed)
        && !load(typed, name).map(LakeTable::id).equals(find(name).map(LakeTable::id))) {
      throw Refusal.of(
          ErrorCode.MERGE_UNSUPPORTED,
          Messages.quote(typed.toString())
              + " has capitals, and its catalog tells them from small letters. Rename it in lower case.");
    }
    return name;
  }

  /** It is empty for a table of another format too. */
  public Optional<LakeTable> find(TableName name) {
    try {
      return load(identifierOf(name), name);
    } catch (RuntimeException perhapsStale) {
      // A catalog's cache may hold a table that has been dropped, and perhaps made anew.
      catalog.invalidateTable(identifierOf(name));
      return load(identifierOf(name), name);
    }
  }

  LakeTable get(TableName name) {
    return find(name).orElseThrow(() -> LakeErrors.changed(name));
  }

  @Override
  public @Nullable TableSchema peek(TableName name) {
    LakeTable table = find(name).orElse(null);
    if (table != null) {
      return LakeSchemas.of(name, table);
    }
    return catalog.tableExists(identifierOf(name))
        ? new TableSchema(
            name, TableSchema.Kind.OTHER_TABLE, Collections.emptyList(), Collections.emptyMap(), 0)
        : null;
  }

  @Override
  public TableName resolve(TableName noted) {
    return lowerCase(identifierOf(noted));
  }

  @Override
  public boolean anyNear(TableName target, Predicate<TableSchema> test) {
    Set<Identifier> near = new LinkedHashSet<>();
    try {
      Collections.addAll(near, catalog.listTables(identifierOf(target).namespace()));
      if (catalog instanceof SupportsNamespaces) {
        for (String[] namespace : ((SupportsNamespaces) catalog).listNamespaces()) {
          Stream.of(catalog.listTables(namespace))
              .filter(table -> table.name().contains(target.table()))
              .forEach(near::add);
        }
      }
    } catch (NoSuchNamespaceException dropped) {
      throw LakeErrors.changed(target);
    }
    // The session's catalog lists temporary views too.
    near.removeIf(table -> table.namespace().length == 0);
    return near.stream()
        .map(this::lowerCase)
        .map(this::peek)
        .filter(Objects::nonNull)
        .anyMatch(test);
  }

  /** Those of its tables that a query reads. */
  Set<TableName> tablesIn(LogicalPlan query) {
    Set<TableName> names = new LinkedHashSet<>();
    for (LogicalPlan node : Frames.nodesOf(query)) {
      if (node instanceof DataSourceV2Relation) {
        DataSourceV2Relation read = (DataSourceV2Relation) node;
        if (read.catalog().exists(other -> other.name().equals(name()))) {
          read.identifier().foreach(table -> names.add(lowerCase(table)));
        }
      } else if (node instanceof LogicalRelation && name().equals("spark_catalog")) {
        ((LogicalRelation) node)
            .catalogTable()
            .foreach(
                table ->
                    names.add(
                        new TableName(
                            name() + "." + table.database(), table.identifier().table())));
      }
    }
    return names;
  }

  boolean makesIcebergTables() {
    return catalog.getClass().getName().startsWith(ICEBERG);
  }

  /** Without a provider among its properties, the table gets the catalog's own format. */
  void create(
      TableName name, StructType columns, List<String> partitions, Map<String, String> properties) {
    Map<String, String> all = new HashMap<>(properties);
    String kind = catalog.getClass().getName();
    if (!all.containsKey(TableCatalog.PROP_PROVIDER) && !isOfFormat(kind)) {
      throw Option.TARGET.refuse(
          "is "
              + name
              + ", but "
              + name()
              + " is no catalog of transactional, Iceberg or Delta tables.");
    }
    requireSpark3(name);
    all.putIfAbsent(TableCatalog.PROP_PROVIDER, kind.startsWith(DELTA) ? "delta" : "iceberg");
    try {
      catalog.createTable(
          identifierOf(name),
          Stream.of(columns.fields()).map(LakeCatalog::definitionOf).toArray(Column[]::new),
          partitions.stream()
              .map(SparkNames::quoted)
              .map(Expressions::identity)
              .toArray(Transform[]::new),
          all);
    } catch (NoSuchNamespaceException e) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_TARGET,
          "There is no database " + name.database() + ". Create it.",
          e);
    } catch (TableAlreadyExistsException e) {
      throw LakeErrors.changed(name);
    }
  }

  /** A null removes its property. */
  void setProperties(TableName name, Map<String, ? extends @Nullable String> properties) {
    if (properties.isEmpty()) {
      return;
    }
    alter(
        name,
        properties.entrySet().stream()
            .map(
                property ->
                    property.getValue() == null
                        ? TableChange.removeProperty(property.getKey())
                        : TableChange.setProperty(property.getKey(), property.getValue())));
  }

  void addColumns(TableName name, List<StructField> columns) {
    alter(
        name,
        columns.stream()
            .map(
                column ->
                    TableChange.addColumn(
                        new String[] {column.name()},
                        column.dataType(),
                        true,
                        column.getComment().isDefined() ? column.getComment().get() : null)));
  }

  void drop(TableName name) {
    find(name).ifPresent(table -> table.drop(catalog, identifierOf(name)));
  }

  /** What Spark has cached of the table must not outlive a commit. */
  void recache(TableName name) {
    SparkSession spark = SparkSession.active();
    if (!spark.sharedState().cacheManager().isEmpty()) {
      Identifier table = identifierOf(name);
      String quoted =
          Stream.of(new String[] {name()}, table.namespace(), new String[] {table.name()})
              .flatMap(Stream::of)
              .map(SparkNames::quoted)
              .collect(Collectors.joining("."));
      Reflection.call(
          spark.sharedState().cacheManager(),
          "recacheByPlan",
          spark,
          spark.table(quoted).queryExecution().analyzed());
    }
  }

  private void alter(TableName name, Stream<TableChange> changes) {
    try {
      catalog.alterTable(identifierOf(name), changes.toArray(TableChange[]::new));
    } catch (NoSuchTableException | ConcurrentModificationException e) {
      throw LakeErrors.changed(name);
    }
  }

  private Optional<LakeTable> load(Identifier identifier, TableName name) {
    Table table;
    try {
      table = catalog.loadTable(identifier);
    } catch (Exception e) {
      if (e instanceof NoSuchTableException || e instanceof NoSuchNamespaceException) {
        return Optional.empty();
      }
      throw e instanceof RuntimeException ? (RuntimeException) e : new IllegalStateException(e);
    }
    boolean isIceberg = table.getClass().getName().equals(ICEBERG + "spark.source.SparkTable");
    if (!isIceberg && !table.getClass().getName().equals(DELTA + "catalog.DeltaTableV2")) {
      return Optional.empty();
    }
    requireSpark3(name);
    return Optional.ofNullable(isIceberg ? IcebergTable.of(table, name) : DeltaTable.of(table));
  }

  /** The formats' adapters are compiled against their libraries for that Spark. */
  private static void requireSpark3(TableName name) {
    if (!SparkSession.active().version().startsWith("3.")) {
      throw Refusal.of(
          ErrorCode.MERGE_UNSUPPORTED,
          name + " is an Iceberg or a Delta table, and jobs on those need Spark 3.5.");
    }
  }

  private static Column definitionOf(StructField field) {
    String comment = field.getComment().isDefined() ? field.getComment().get() : null;
    return Column.create(
        field.name(), field.dataType(), field.nullable(), comment, field.metadata().json());
  }

  private TableName lowerCase(Identifier table) {
    return new TableName(
        Stream.concat(Stream.of(name()), Stream.of(table.namespace()))
            .collect(Collectors.joining(".")),
        table.name());
  }

  private static Identifier identifierOf(TableName name) {
    String[] parts = name.database().split("\\.", -1);
    return Identifier.of(Arrays.copyOfRange(parts, 1, parts.length), name.table());
  }
}
