package org.hivemerge.spark;

import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.spark.acid.AcidStore;
import org.hivemerge.spark.acid.metastore.ConnectorOptions;
import org.hivemerge.spark.lake.LakeCatalog;
import org.hivemerge.spark.lake.LakeStore;
import org.hivemerge.spark.store.Reflection;
import org.hivemerge.spark.store.Store;
import org.jspecify.annotations.Nullable;

/** The table that a job's target names, and its store. */
final class JobTarget {
  final TableName name;

  /** It is null unless the table is one of Hive's. */
  final @Nullable NamedTable transactional;

  private final Supplier<Store> stores;

  private JobTarget(NamedTable table) {
    name = table.name;
    transactional = table;
    stores = () -> new AcidStore(table.settings);
  }

  private JobTarget(LakeCatalog catalog, TableName name, Map<String, String> connection) {
    this.name = name;
    transactional = null;
    stores = () -> new LakeStore(catalog, name, ConnectorOptions.hadoopConf(connection));
  }

  /** Without a catalog, it names a transactional table, unless the current catalog has another. */
  static JobTarget of(SparkSession spark, String text, Map<String, String> connection) {
    String option = Option.TARGET.label();
    List<String> parts = NamedTable.partsOf(option, text);
    // Its type is a class in Spark 3.5, and an interface in 4.
    Object catalogs = Reflection.call(spark.sessionState(), "catalogManager");
    boolean namesCatalog = parts.size() > 2;
    String catalogName =
        namesCatalog
            ? parts.get(0)
            : ((CatalogPlugin) Reflection.call(catalogs, "currentCatalog")).name();
    boolean mayBeLake =
        namesCatalog
            ? !NamedTable.isOurs(catalogName)
                && (Boolean) Reflection.call(catalogs, "isCatalogRegistered", catalogName)
            : LakeCatalog.isOfFormat(NamedTable.classOf(catalogName))
                && connection.keySet().stream().noneMatch("uri"::equalsIgnoreCase);
    Object plugin = mayBeLake ? Reflection.call(catalogs, "catalog", catalogName) : null;
    if (!(plugin instanceof TableCatalog)) {
      return new JobTarget(new NamedTable(option, text, connection));
    }
    LakeCatalog lake = new LakeCatalog((TableCatalog) plugin);
    int last = parts.size() - 1;
    TableName name =
        lake.nameOf(
            Identifier.of(
                last == 0
                    ? (String[]) Reflection.call(catalogs, "currentNamespace")
                    : parts.subList(namesCatalog ? 1 : 0, last).toArray(new String[0]),
                parts.get(last)));
    if (!namesCatalog && NamedTable.hasMetastore()) {
      boolean isInLake = lake.find(name).isPresent();
      // The session's catalog and its metastore cannot have two tables of one name.
      if (!isInLake || !NamedTable.sharesMetastore(catalogName)) {
        NamedTable table = new NamedTable(option, text, connection);
        if (!isInLake) {
          return new JobTarget(table);
        }
        if (table.isTransactional(table.name)) {
          throw Option.TARGET.refuse(
              "is both " + name + " and a transactional table of Hive's. Name its catalog too.");
        }
      }
    }
    return new JobTarget(lake, name, connection);
  }

  /** Each job needs one of its own. */
  Store newStore() {
    return stores.get();
  }
}
