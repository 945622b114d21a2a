package org.hivemerge.spark;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.spark.metastore.HiveTable;
import org.hivemerge.spark.settings.Settings;
import org.hivemerge.spark.table.AcidTable;

/** {@code format("hive-acid").option("table", "db.t")}, which needs no catalog. */
public class AcidFormat implements TableProvider, DataSourceRegister {
  private static final String CATALOGS = "spark.sql.catalog.";

  /** spark-acid's name, under which an overwrite keeps the partitions that get no rows. */
  public static final class SparkAcidName extends AcidFormat {
    public SparkAcidName() {}

    @Override
    public String shortName() {
      return "HiveAcid";
    }
  }

  public AcidFormat() {}

  @Override
  public String shortName() {
    return AcidTable.PROVIDER;
  }

  @Override
  public StructType inferSchema(CaseInsensitiveStringMap options) {
    return load(options.asCaseSensitiveMap()).schema();
  }

  @Override
  public Table getTable(StructType schema, Transform[] layout, Map<String, String> options) {
    return load(options);
  }

  private AcidTable load(Map<String, String> given) {
    Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    options.putAll(given);
    String table = options.getOrDefault("table", "");
    String showsRowIds = options.getOrDefault("includeRowIds", "false").trim();
    options.remove("table");
    options.remove("includeRowIds");
    String[] parts = table.replace("`", "").trim().split("\\s*\\.\\s*", -1);
    if (parts.length > 3 || !Arrays.stream(parts).allMatch(AcidCatalog::isName)) {
      throw Settings.bad("table", table, "DATABASE.TABLE or CATALOG.DATABASE.TABLE");
    }
    if (!showsRowIds.matches("(?i)true|false")) {
      throw Settings.bad("includeRowIds", showsRowIds, "true or false");
    }

    SparkSession session = SparkSession.active();
    Configuration conf = session.sessionState().newHadoopConf();
    if (parts.length == 3
        || (!options.containsKey("uri") && Settings.defaultUris(conf).isEmpty())) {
      optionsOfCatalog(parts.length == 3 ? parts[0] : "", conf).forEach(options::putIfAbsent);
    }
    Settings settings = new Settings(options);
    String database =
        parts.length == 1 ? session.catalog().currentDatabase() : parts[parts.length - 2];
    TableName name = new TableName(database, parts[parts.length - 1]);
    HiveTable found =
        settings
            .metastore()
            .tables()
            .find(name)
            .orElseThrow(
                () ->
                    new Refusal(
                        ErrorCode.MERGE_BAD_TARGET,
                        "The metastore has no table " + name + ". Create it, or mend the name."));
    boolean hasRowIds = Boolean.parseBoolean(showsRowIds);
    if (hasRowIds && found.isInsertOnly()) {
      throw Settings.bad("includeRowIds", showsRowIds, "false for an insert-only table");
    }
    return AcidTable.ofFormat(settings, found, hasRowIds, this instanceof SparkAcidName);
  }

  /** Without a name, those of the session's only catalog of transactional tables, if it has one. */
  private static Map<String, String> optionsOfCatalog(String name, Configuration conf) {
    List<String> classes =
        Arrays.asList(AcidCatalog.class.getName(), AcidSessionCatalog.class.getName());
    List<String> catalogs =
        conf.getPropsWithPrefix(CATALOGS).entrySet().stream()
            .filter(catalog -> classes.contains(catalog.getValue().trim()))
            .map(Map.Entry::getKey)
            .filter(catalog -> name.isEmpty() || catalog.equals(name))
            .collect(Collectors.toList());
    if (catalogs.size() == 1) {
      return conf.getPropsWithPrefix(CATALOGS + catalogs.get(0) + ".");
    }
    if (!name.isEmpty()) {
      throw Settings.bad("table", name + "...", "the name of a catalog of transactional tables");
    }
    return new TreeMap<>();
  }
}
