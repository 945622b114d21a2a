package org.hivemerge.spark.acid.table;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.spark.acid.metastore.ConnectorOptions;
import org.hivemerge.spark.acid.metastore.HiveColumn;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.acid.metastore.Locks;
import org.hivemerge.spark.acid.metastore.NewTable;
import org.hivemerge.spark.acid.metastore.Tables;
import org.hivemerge.spark.acid.transaction.AcidTransaction;
import org.hivemerge.spark.acid.transaction.Intent;
import org.hivemerge.spark.acid.types.HiveTypes;
import org.hivemerge.spark.acid.write.WriteTarget;
import org.hivemerge.spark.store.FileErrors;
import org.hivemerge.spark.values.SparkNames;
import org.hivemerge.spark.values.SparkTypes;

/** Creates and drops tables. */
public final class Definitions {
  /** What Spark says about a table in its properties, and Hive says in other ways. */
  private static final String SPARKS_OWN =
      "provider|owner|location|table_type|is_managed_location|option\\..*|hive\\.stored-as";

  private final ConnectorOptions settings;

  public Definitions(ConnectorOptions settings) {
    this.settings = settings;
  }

  public static Refusal leftToHive(String action) {
    return Refusal.of(
        ErrorCode.MERGE_UNSUPPORTED, "Spark cannot " + action + ". Do that with Hive.");
  }

  public static boolean isOurs(String provider) {
    return provider.replace("-", "").equalsIgnoreCase("HiveAcid");
  }

  /** Returns nothing if the name is taken. */
  public Optional<StagedTable> create(
      TableName name, StructType schema, Transform[] transforms, Map<String, String> properties) {
    return create(name, schema, transforms, properties, table -> {});
  }

  /** The same, with a last step that follows the table's first write. */
  Optional<StagedTable> create(
      TableName name,
      StructType schema,
      Transform[] transforms,
      Map<String, String> properties,
      Consumer<HiveTable> finish) {
    NewTable design = design(name, CharVarcharUtils.getRawSchema(schema), transforms);
    setProperties(design, properties);
    Tables tables = settings.metastore().tables();
    String location = properties.get(TableCatalog.PROP_LOCATION);
    if (location != null && !tables.exists(name)) {
      requireNoFiles(location);
    }
    if (!tables.create(design)) {
      return Optional.empty();
    }
    Optional<HiveTable> created = tables.find(name);
    try {
      // Only now is the folder known that the metastore chooses.
      created.ifPresent(table -> requireNoFiles(table.location()));
    } catch (RuntimeException e) {
      tables.drop(name, Tables.Files.KEEP);
      throw e;
    }
    return created.map(
        table ->
            new Created(
                table, schema, location == null ? Tables.Files.PURGE : Tables.Files.KEEP, finish));
  }

  public void create(TableSchema table) {
    StructType schema = SparkTypes.valuesOf(table.columns());
    Transform[] partitions =
        table.partitionColumns().stream()
            .map(column -> Expressions.identity(SparkNames.quoted(column.name())))
            .toArray(Transform[]::new);
    if (!create(table.name(), schema, partitions, table.properties()).isPresent()) {
      throw Refusal.of(
          ErrorCode.MERGE_CONFLICT, table + " was created meanwhile. Run the call again.");
    }
  }

  /** The table would take them for its rows, and its drop would delete them. */
  void requireNoFiles(String location) {
    Path folder = new Path(location);
    try {
      FileSystem fs = folder.getFileSystem(settings.hadoopConf());
      if (fs.exists(folder) && fs.listFiles(folder, true).hasNext()) {
        throw Refusal.of(
            ErrorCode.MERGE_BAD_TARGET,
            "The new folder "
                + Messages.quote(location)
                + " holds files. Move them away, or choose another folder.");
      }
    } catch (IOException e) {
      throw FileErrors.reading(folder, e);
    }
  }

  /** Takes the side tables with its values too. They go last, so that no table lacks its memory. */
  public void drop(HiveTable table, Tables.Files files) {
    List<TableName> sideTables =
        settings.metastore().tables().sideTablesOf(table.name()).droppedWithTarget();
    dropAlone(table, files);
    dropIfPresent(sideTables, files);
  }

  void dropIfPresent(List<TableName> names, Tables.Files files) {
    Tables tables = settings.metastore().tables();
    names.forEach(name -> tables.find(name).ifPresent(found -> dropAlone(found, files)));
  }

  /** Waits for the table's readers and writers. */
  private void dropAlone(HiveTable table, Tables.Files files) {
    AcidTransaction transaction = Intent.toRedefine(table, Locks.Mode.EXCLUSIVE).begin(settings);
    try {
      settings.metastore().tables().drop(table.name(), files);
    } finally {
      transaction.end();
    }
  }

  private static NewTable design(TableName name, StructType schema, Transform[] transforms) {
    Map<String, HiveColumn> columns = new LinkedHashMap<>();
    for (StructField field : schema.fields()) {
      HiveColumn column = columnOf(field);
      columns.put(column.name(), column);
    }
    List<HiveColumn> partitionColumns = new ArrayList<>();
    List<Transform> others = new ArrayList<>();
    for (Transform transform : transforms) {
      HiveColumn column =
          transform.name().equals("identity") ? columns.remove(columnsIn(transform).get(0)) : null;
      if (column == null) {
        others.add(transform);
      } else {
        partitionColumns.add(column);
      }
    }
    NewTable design = new NewTable(name, new ArrayList<>(columns.values()), partitionColumns);
    for (Transform transform : others) {
      List<String> bucketColumns = columnsIn(transform);
      if (!transform.name().equals("bucket")
          || others.size() > 1
          || !columns.keySet().containsAll(bucketColumns)) {
        throw Refusal.of(
            ErrorCode.MERGE_UNSUPPORTED,
            "Hive cannot lay a table out by "
                + transform.describe()
                + ". Partition by plain columns, and cluster by other ones.");
      }
      design.clusterBy(bucketColumns, (Integer) ((Literal<?>) transform.arguments()[0]).value());
    }
    return design;
  }

  public static HiveColumn columnOf(StructField field) {
    if (!field.name().matches("[^.:,\\p{Cntrl}]+")) {
      throw Refusal.of(
          ErrorCode.MERGE_UNSUPPORTED,
          "Hive cannot name a column " + Messages.quote(field.name()) + ". Give it another name.");
    }
    return new HiveColumn(
        field.name(),
        SparkTypes.hiveTypeOf(field.dataType(), field.name()),
        field.getComment().isDefined() ? field.getComment().get() : null,
        !field.nullable(),
        null);
  }

  private static List<String> columnsIn(Transform transform) {
    return Arrays.stream(transform.references())
        .map(column -> String.join(".", column.fieldNames()).toLowerCase(Locale.ROOT))
        .collect(Collectors.toList());
  }

  private static void setProperties(NewTable design, Map<String, String> properties) {
    properties.forEach(
        (key, value) -> {
          if (asksForAnotherKind(key.toLowerCase(Locale.ROOT), value)) {
            throw Refusal.of(
                ErrorCode.MERGE_UNSUPPORTED,
                "This catalog makes only managed, transactional ORC tables. Leave out "
                    + Messages.quote(key + " " + value)
                    + ", or use another catalog.");
          }
          if (key.equals(TableCatalog.PROP_LOCATION)) {
            design.locateAt(value);
          } else if (!key.matches(SPARKS_OWN)) {
            design.setProperty(key, value);
          }
        });
  }

  private static boolean asksForAnotherKind(String key, String value) {
    switch (key) {
      case TableCatalog.PROP_PROVIDER:
        // saveAsTable passes Spark's default format if the program names none.
        return !isOurs(value)
            && !value.matches("(?i)orc|hive")
            && !value.equalsIgnoreCase(SQLConf.get().defaultDataSourceName());
      case "hive.stored-as":
        return !value.equalsIgnoreCase("orc");
      case TableCatalog.PROP_EXTERNAL:
        return Boolean.parseBoolean(value);
      case "transactional":
        return !Boolean.parseBoolean(value);
      default:
        return key.matches("hive\\.(serde|input-format|output-format)");
    }
  }

  /** It has the columns in the order given, because Spark fills a new table by position. */
  private final class Created extends AcidTable implements StagedTable {
    /** A folder that the user has named may be another table's, which is empty so far. */
    private final Tables.Files onFailure;

    private final Consumer<HiveTable> finish;

    Created(HiveTable table, StructType given, Tables.Files onFailure, Consumer<HiveTable> finish) {
      super(new WriteTarget(settings, table, true), HiveTypes.schemaOf(inOrder(table, given)));
      this.onFailure = onFailure;
      this.finish = finish;
    }

    @Override
    public void commitStagedChanges() {
      finish.accept(table);
    }

    @Override
    public void abortStagedChanges() {
      // A last step may have failed after it had given the table another name.
      if (settings.metastore().tables().exists(table.name())) {
        dropAlone(table, onFailure);
      }
    }

    /** In Spark 4, two of its interfaces each have a default for this and the next method. */
    @SuppressWarnings({"UnusedMethod", "EffectivelyPrivate"})
    public CustomMetric[] supportedCustomMetrics() {
      return new CustomMetric[0];
    }

    @SuppressWarnings({"UnusedMethod", "EffectivelyPrivate"})
    public CustomTaskMetric[] reportDriverMetrics() {
      return new CustomTaskMetric[0];
    }
  }

  private static List<HiveColumn> inOrder(HiveTable table, StructType given) {
    return Arrays.stream(given.fieldNames())
        .flatMap(name -> table.columns().stream().filter(own -> own.name().equalsIgnoreCase(name)))
        .collect(Collectors.toList());
  }
}
