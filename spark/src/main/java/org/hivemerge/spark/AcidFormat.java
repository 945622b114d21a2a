package org.hivemerge.spark;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.hivemerge.core.Api;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.spark.acid.metastore.ConnectorOptions;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.acid.read.TableStream;
import org.hivemerge.spark.acid.read.Versions;
import org.hivemerge.spark.acid.table.AcidTable;
import org.hivemerge.spark.acid.types.RowIdColumn;

/** {@code format("hive-acid").option("table", "db.t")}, which needs no catalog. */
@Api
public class AcidFormat implements TableProvider, DataSourceRegister {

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
    Stream.of("table", "includeRowIds", TableStream.MAX_WRITES, TableStream.DELETES)
        .forEach(options::remove);
    if (!showsRowIds.matches("(?i)true|false")) {
      throw ConnectorOptions.bad("includeRowIds", showsRowIds, "true or false");
    }
    Versions versions = Versions.takeFrom(options);

    NamedTable named = new NamedTable("table", table, options);
    HiveTable found =
        named
            .settings
            .metastore()
            .tables()
            .find(named.name)
            .orElseThrow(
                () ->
                    Refusal.of(
                        ErrorCode.MERGE_BAD_TARGET,
                        "The metastore has no table "
                            + named.name
                            + ". Create it, or mend the name."));
    List<RowIdColumn> shown = new ArrayList<>();
    if (Boolean.parseBoolean(showsRowIds)) {
      if (found.isInsertOnly()) {
        throw ConnectorOptions.bad("includeRowIds", showsRowIds, "false for an insert-only table");
      }
      shown.add(RowIdColumn.SPARK_ACID_ROW_ID);
    }
    if (versions.areChanges()) {
      Collections.addAll(shown, RowIdColumn.CHANGE, RowIdColumn.VERSION);
    }
    return AcidTable.of(named.settings, found, versions, shown, this instanceof SparkAcidName);
  }
}
