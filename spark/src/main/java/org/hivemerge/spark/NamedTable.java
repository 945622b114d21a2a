package org.hivemerge.spark;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.spark.acid.metastore.ConnectorOptions;
import org.hivemerge.spark.acid.table.AcidTable;

/** A table as a format's option names it, with the settings that lead to its metastore. */
final class NamedTable {
  static final String SESSION_CATALOG = "spark_catalog";

  private static final String CATALOGS = "spark.sql.catalog.";
  private static final String FORMS = "DATABASE.TABLE or CATALOG.DATABASE.TABLE";
  private static final List<String> CLASSES =
      Arrays.asList(AcidCatalog.class.getName(), AcidSessionCatalog.class.getName());

  final ConnectorOptions settings;
  final TableName name;
  private final Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /**
   * Takes the option that names the table, its value, and the options for {@link ConnectorOptions}.
   */
  NamedTable(String option, String table, Map<String, String> given) {
    String[] parts = partsOf(option, table).toArray(new String[0]);
    if (parts.length > 3) {
      throw ConnectorOptions.bad(option, table, FORMS);
    }
    options.putAll(given);
    SparkSession session = SparkSession.active();
    Configuration conf = session.sessionState().newHadoopConf();
    if (parts.length == 3
        || (!options.containsKey("uri") && ConnectorOptions.defaultUris(conf).isEmpty())) {
      optionsOfCatalog(option, parts.length == 3 ? parts[0] : "", conf)
          .forEach(options::putIfAbsent);
    }
    settings = new ConnectorOptions(options);
    String database =
        parts.length == 1 ? session.catalog().currentDatabase() : parts[parts.length - 2];
    name = new TableName(database, parts[parts.length - 1]);
  }

  static List<String> partsOf(String option, String table) {
    List<String> parts = Arrays.asList(table.replace("`", "").trim().split("\\s*\\.\\s*", -1));
    if (!parts.stream().allMatch(AcidCatalog::isName)) {
      throw ConnectorOptions.bad(option, table, FORMS);
    }
    return parts;
  }

  /** Tells whether the session leads to a metastore for a name without a catalog. */
  static boolean hasMetastore() {
    Configuration conf = SparkSession.active().sessionState().newHadoopConf();
    return !ConnectorOptions.defaultUris(conf).isEmpty()
        || !optionsOfCatalog("", "", conf).isEmpty();
  }

  /** Tells whether that metastore is the catalog's own. */
  static boolean sharesMetastore(String catalog) {
    return catalog.equals(SESSION_CATALOG)
        && !ConnectorOptions.defaultUris(SparkSession.active().sessionState().newHadoopConf())
            .isEmpty();
  }

  static String classOf(String catalog) {
    return SQLConf.get().getConfString(CATALOGS + catalog, "").trim();
  }

  /** Tells whether one of the session's catalogs is of this jar. */
  static boolean isOurs(String catalog) {
    return CLASSES.contains(classOf(catalog));
  }

  /** This and the next take another table of the same metastore. */
  boolean isTransactional(TableName table) {
    return AcidCatalog.isName(table.database())
        && AcidCatalog.isName(table.table())
        && settings.metastore().tables().findIfTransactional(table).isPresent();
  }

  Dataset<Row> rowsOf(TableName table) {
    return SparkSession.active()
        .read()
        .format(AcidTable.PROVIDER)
        .options(options)
        .option("table", table.toString())
        .load();
  }

  /** Without a name, those of the session's only catalog of transactional tables, if it has one. */
  private static Map<String, String> optionsOfCatalog(
      String option, String name, Configuration conf) {
    List<String> catalogs =
        conf.getPropsWithPrefix(CATALOGS).entrySet().stream()
            .filter(catalog -> CLASSES.contains(catalog.getValue().trim()))
            .map(Map.Entry::getKey)
            .filter(catalog -> name.isEmpty() || catalog.equals(name))
            .collect(Collectors.toList());
    if (catalogs.size() == 1) {
      return conf.getPropsWithPrefix(CATALOGS + catalogs.get(0) + ".");
    }
    if (!name.isEmpty()) {
      throw ConnectorOptions.bad(
          option, name + "...", "the name of a catalog of transactional tables");
    }
    return new TreeMap<>();
  }
}
