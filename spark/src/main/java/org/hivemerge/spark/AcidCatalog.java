package org.hivemerge.spark;

import java.util.Collections;
import java.util.EnumSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.NamespaceAlreadyExistsException;
import org.apache.spark.sql.catalyst.analysis.NoSuchFunctionException;
import org.apache.spark.sql.catalyst.analysis.NoSuchNamespaceException;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.analysis.TableAlreadyExistsException;
import org.apache.spark.sql.connector.catalog.FunctionCatalog;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.NamespaceChange;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.connector.catalog.StagingTableCatalog;
import org.apache.spark.sql.connector.catalog.SupportsNamespaces;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.connector.catalog.TableWritePrivilege;
import org.apache.spark.sql.connector.catalog.functions.UnboundFunction;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.hivemerge.core.Api;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.spark.acid.metastore.ConnectorOptions;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.acid.metastore.Metastore;
import org.hivemerge.spark.acid.metastore.Tables;
import org.hivemerge.spark.acid.plans.CachedPlans;
import org.hivemerge.spark.acid.plans.CharPadding;
import org.hivemerge.spark.acid.read.Versions;
import org.hivemerge.spark.acid.table.AcidTable;
import org.hivemerge.spark.acid.table.Alterations;
import org.hivemerge.spark.acid.table.Definitions;
import org.hivemerge.spark.acid.table.Successor;
import org.hivemerge.spark.acid.write.BucketFunction;
import org.jspecify.annotations.Nullable;

/**
 * A catalog of a metastore's transactional tables. docs/guides/spark-sql.md says how to set it up.
 */
@SuppressWarnings("deprecation") // Spark 3.5 has no defaults for the methods that take a schema.
@Api
public final class AcidCatalog implements StagingTableCatalog, SupportsNamespaces, FunctionCatalog {
  private String name = "";
  private String defaultDatabase = "default";
  private @Nullable ConnectorOptions settings;

  public AcidCatalog() {}

  @Override
  public void initialize(String catalogName, CaseInsensitiveStringMap options) {
    name = catalogName;
    defaultDatabase = options.getOrDefault("defaultDatabase", defaultDatabase).trim();
    settings = new ConnectorOptions(options.asCaseSensitiveMap());
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public String[] defaultNamespace() {
    return new String[] {defaultDatabase};
  }

  @Override
  public Identifier[] listTables(String[] namespace) throws NoSuchNamespaceException {
    return metastore().tables().transactionalNames(existing(namespace)).stream()
        .map(table -> Identifier.of(namespace, table))
        .toArray(Identifier[]::new);
  }

  @Override
  public AcidTable loadTable(Identifier table) throws NoSuchTableException {
    return AcidTable.inCatalog(settings(), existing(table));
  }

  @Override
  public Table loadTable(Identifier table, Set<TableWritePrivilege> writes)
      throws NoSuchTableException {
    AcidTable loaded = loadTable(table).forWrite();
    if (loaded.hasPaddedText() && writes.equals(EnumSet.of(TableWritePrivilege.DELETE))) {
      CharPadding.leaveToScans();
    }
    return loaded;
  }

  @Override
  public void invalidateTable(Identifier table) {
    nameOf(table)
        .ifPresent(known -> CachedPlans.refresh(SparkSession.active(), metastore(), known));
  }

  @Override
  public Table loadTable(Identifier table, String version) throws NoSuchTableException {
    return AcidTable.of(
        settings(), existing(table), Versions.asOf(version), Collections.emptyList(), false);
  }

  @Override
  public Table loadTable(Identifier table, long timestamp) {
    throw Refusal.of(
        ErrorCode.MERGE_UNSUPPORTED,
        "Hive keeps no times of the writes to " + table + ". Use VERSION AS OF with a write id.");
  }

  @Override
  public boolean tableExists(Identifier table) {
    return nameOf(table).filter(metastore().tables()::exists).isPresent();
  }

  @Override
  public Table createTable(
      Identifier table, StructType schema, Transform[] layout, Map<String, String> properties)
      throws TableAlreadyExistsException, NoSuchNamespaceException {
    return stageCreate(table, schema, layout, properties);
  }

  @Override
  public StagedTable stageCreate(
      Identifier table, StructType schema, Transform[] layout, Map<String, String> properties)
      throws TableAlreadyExistsException, NoSuchNamespaceException {
    return create(table, schema, layout, properties)
        .orElseThrow(() -> new TableAlreadyExistsException(table));
  }

  @Override
  public StagedTable stageCreateOrReplace(
      Identifier table, StructType schema, Transform[] layout, Map<String, String> properties)
      throws NoSuchNamespaceException {
    Optional<HiveTable> old = find(table);
    return old.isPresent()
        ? new Successor(settings(), old.get()).stage(schema, layout, properties)
        : create(table, schema, layout, properties)
            .orElseThrow(
                () ->
                    Refusal.of(
                        ErrorCode.MERGE_CONFLICT,
                        table + " was created meanwhile. Run the statement again."));
  }

  @Override
  public StagedTable stageReplace(
      Identifier table, StructType schema, Transform[] layout, Map<String, String> properties)
      throws NoSuchTableException {
    return new Successor(settings(), existing(table)).stage(schema, layout, properties);
  }

  @Override
  public Table alterTable(Identifier table, TableChange... changes) throws NoSuchTableException {
    new Alterations(settings(), existing(table)).alter(changes);
    return loadTable(table);
  }

  @Override
  public void renameTable(Identifier from, Identifier to)
      throws NoSuchTableException, TableAlreadyExistsException {
    // Spark leaves the catalog in a new name that has one.
    String[] namespace = to.namespace();
    Identifier next =
        namespace.length == 2 && namespace[0].equalsIgnoreCase(name)
            ? Identifier.of(new String[] {namespace[1]}, to.name())
            : to;
    if (tableExists(next)) {
      throw new TableAlreadyExistsException(next);
    }
    new Alterations(settings(), existing(from))
        .renameTo(nameOf(next).orElseThrow(() -> badName(to.toString())));
  }

  @Override
  public boolean dropTable(Identifier table) {
    return drop(table, Tables.Files.TRASH);
  }

  @Override
  public boolean purgeTable(Identifier table) {
    return drop(table, Tables.Files.PURGE);
  }

  @Override
  public String[][] listNamespaces() {
    return metastore().databases().names().stream()
        .map(database -> new String[] {database})
        .toArray(String[][]::new);
  }

  @Override
  public String[][] listNamespaces(String[] namespace) throws NoSuchNamespaceException {
    if (namespace.length == 0) {
      return listNamespaces();
    }
    existing(namespace);
    return new String[0][];
  }

  @Override
  public Map<String, String> loadNamespaceMetadata(String[] namespace)
      throws NoSuchNamespaceException {
    return databaseOf(namespace)
        .flatMap(metastore().databases()::properties)
        .orElseThrow(() -> new NoSuchNamespaceException(namespace));
  }

  @Override
  public void createNamespace(String[] namespace, Map<String, String> properties)
      throws NamespaceAlreadyExistsException {
    String database = databaseOf(namespace).orElseThrow(() -> badName(String.join(".", namespace)));
    if (!metastore().databases().create(database, properties)) {
      throw new NamespaceAlreadyExistsException(namespace);
    }
  }

  @Override
  public void alterNamespace(String[] namespace, NamespaceChange... changes) {
    throw Definitions.leftToHive("alter the database " + String.join(".", namespace));
  }

  @Override
  public boolean dropNamespace(String[] namespace, boolean cascade)
      throws NoSuchNamespaceException {
    String database = existing(namespace);
    if (cascade) {
      throw Definitions.leftToHive("drop " + database + " with the tables that it does not list");
    }
    metastore().databases().drop(database);
    return true;
  }

  @Override
  public Identifier[] listFunctions(String[] namespace) {
    return new Identifier[0];
  }

  @Override
  public UnboundFunction loadFunction(Identifier function) throws NoSuchFunctionException {
    if (!function.name().equals(BucketFunction.NAME)) {
      throw new NoSuchFunctionException(function);
    }
    return new BucketFunction();
  }

  Optional<Table> loadIfTransactional(Identifier table) {
    return nameOf(table)
        .flatMap(metastore().tables()::findIfTransactional)
        .map(found -> AcidTable.inCatalog(settings(), found));
  }

  private HiveTable existing(Identifier table) throws NoSuchTableException {
    return find(table).orElseThrow(() -> new NoSuchTableException(table));
  }

  private Optional<HiveTable> find(Identifier table) {
    return nameOf(table).flatMap(metastore().tables()::find);
  }

  private Optional<StagedTable> create(
      Identifier table, StructType schema, Transform[] layout, Map<String, String> properties)
      throws NoSuchNamespaceException {
    existing(table.namespace());
    TableName tableName = nameOf(table).orElseThrow(() -> badName(table.name()));
    return new Definitions(settings()).create(tableName, schema, layout, properties);
  }

  private boolean drop(Identifier table, Tables.Files files) {
    Optional<HiveTable> found = find(table);
    found.ifPresent(existing -> new Definitions(settings()).drop(existing, files));
    return found.isPresent();
  }

  private String existing(String[] namespace) throws NoSuchNamespaceException {
    loadNamespaceMetadata(namespace);
    return namespace[0];
  }

  private static Optional<TableName> nameOf(Identifier table) {
    return databaseOf(table.namespace())
        .filter(unused -> isName(table.name()))
        .map(database -> new TableName(database, table.name()));
  }

  private static Optional<String> databaseOf(String[] namespace) {
    return namespace.length == 1 && isName(namespace[0])
        ? Optional.of(namespace[0])
        : Optional.empty();
  }

  /** The metastore would take a dot as the end of a name, and these others as a catalog's. */
  static boolean isName(String text) {
    return text.matches("[^.@#\\p{Cntrl}]+");
  }

  private static Refusal badName(String name) {
    return Refusal.of(
        ErrorCode.MERGE_BAD_TARGET,
        "Hive cannot have the name "
            + Messages.quote(name)
            + ". Use letters, digits and underscores.");
  }

  private ConnectorOptions settings() {
    return Objects.requireNonNull(settings, "Spark initializes a catalog before it uses it");
  }

  private Metastore metastore() {
    return settings().metastore();
  }
}
