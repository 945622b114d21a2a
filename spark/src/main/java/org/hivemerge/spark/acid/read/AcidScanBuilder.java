package org.hivemerge.spark.acid.read;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.SupportsPushDownFilters;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.spark.acid.metastore.ConnectorOptions;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.acid.orc.OrcFilter;
import org.hivemerge.spark.acid.types.PartitionFilter;

/** Takes the columns and filters of a scan from Spark's optimizer. */
public final class AcidScanBuilder
    implements SupportsPushDownRequiredColumns, SupportsPushDownFilters {
  private final ConnectorOptions settings;
  private final HiveTable table;
  private final Versions versions;
  private final Map<String, String> options;
  private final List<Filter> pushed = new ArrayList<>();
  private StructType output;

  public AcidScanBuilder(
      ConnectorOptions settings,
      HiveTable table,
      StructType schema,
      Versions versions,
      Map<String, String> options) {
    this.options = options;
    this.versions = versions;
    this.settings = settings;
    this.table = table;
    this.output = CharVarcharUtils.replaceCharVarcharWithStringInSchema(schema);
  }

  @Override
  public void pruneColumns(StructType required) {
    output = required;
  }

  /** They only save reading, so Spark still tests each row with all of them. */
  @Override
  public Filter[] pushFilters(Filter[] filters) {
    pushed.addAll(new PartitionFilter(table, Arrays.asList(filters)).used());
    OrcFilter orc = new OrcFilter(table);
    Arrays.stream(filters).filter(orc::decidesAsSparkDoes).forEach(pushed::add);
    return filters;
  }

  @Override
  public Filter[] pushedFilters() {
    return pushed.toArray(new Filter[0]);
  }

  @Override
  public Scan build() {
    return new AcidScan(
        settings,
        new ReadPlan(table, output, pushed, settings.truncatesNanos(), versions),
        options);
  }
}
