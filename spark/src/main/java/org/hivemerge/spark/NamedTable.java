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
  private static final String CATALOGS = "spark.sql.catalog.";
  private static final List<String> CLASSES =
      Arrays.asList(AcidCatalog.class.getName(), AcidSessionCatalog.class.getName());

  final ConnectorOptions settings;
  final TableName name;
  private final Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /**
   * Takes the option that names the table, its value, and the options for {@link ConnectorOptions}.
   */
  NamedTable(String option, String table, Map<String, String> given) {
    String[] parts = table.replace("`", "").trim().split("\\s*\\.\\s*", -1);
    if (parts.length > 3 || !Arrays.stream(parts).allMatch(AcidCatalog::isName)) {
      throw ConnectorOptions.bad(option, table, "DATABASE.TABLE or CATALOG.DATABASE.TABLE");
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

  /** Tells whether one of the session's catalogs is of this jar. */
  static boolean isOurs(String catalog) {
    return CLASSES.contains(SQLConf.get().getConfString(CATALOGS + catalog, "").trim());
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
