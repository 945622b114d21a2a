package org.hivemerge.spark.acid.read;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Statistics;
import org.apache.spark.sql.connector.read.SupportsReportStatistics;
import org.apache.spark.sql.connector.read.SupportsRuntimeFiltering;
import org.apache.spark.sql.connector.read.streaming.MicroBatchStream;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.spark.acid.files.Lister;
import org.hivemerge.spark.acid.metastore.ConnectorOptions;
import org.hivemerge.spark.acid.metastore.HiveColumn;
import org.hivemerge.spark.acid.types.PartitionFilter;
import org.hivemerge.spark.store.Scans;
import org.hivemerge.spark.values.SparkNames;
import org.jspecify.annotations.Nullable;

/** Plans the splits of a table as the statement's transaction sees it. */
final class AcidScan
    implements Batch, Scans.OfSnapshot, SupportsReportStatistics, SupportsRuntimeFiltering {
  private final ConnectorOptions settings;
  private final ReadPlan plan;
  private final Map<String, String> options;
  private final @Nullable Erasures erasures;
  private boolean isStream;

  /** Copies of a plan share a scan. Each gives its filters just before it asks for splits. */
  @SuppressWarnings("ThreadLocalUsage")
  private final ThreadLocal<Filter[]> runtimeFilters = ThreadLocal.withInitial(() -> new Filter[0]);

  private @Nullable Statistics statistics;

  AcidScan(ConnectorOptions settings, ReadPlan plan, Map<String, String> options) {
    this.options = options;
    this.settings = settings;
    this.plan = plan;
    erasures =
        plan.versions.isLatest()
            ? null
            : Optional.of(new Erasures(settings, plan)).filter(Erasures::exist).orElse(null);
  }

  @Override
  public StructType readSchema() {
    return plan.output;
  }

  @Override
  public String description() {
    return plan.table + " PushedFilters: " + plan.filters;
  }

  @Override
  public Batch toBatch() {
    return this;
  }

  @Override
  public MicroBatchStream toMicroBatchStream(String checkpoint) {
    isStream = true;
    return new TableStream(settings, plan, options);
  }

  /** Otherwise Spark would plan the splits to find out, before the statement's write has begun. */
  @Override
  public ColumnarSupportMode columnarSupportMode() {
    return erasures == null && !isStream
        ? ColumnarSupportMode.SUPPORTED
        : ColumnarSupportMode.UNSUPPORTED;
  }

  @Override
  public synchronized Statistics estimateStatistics() {
    if (statistics == null) {
      statistics = new SizeEstimate(settings, plan);
    }
    return statistics;
  }

  @Override
  public NamedReference[] filterAttributes() {
    return plan.table.partitionColumns().stream()
        .map(HiveColumn::name)
        .filter(Arrays.asList(plan.output.fieldNames())::contains)
        .map(SparkNames::reference)
        .toArray(NamedReference[]::new);
  }

  @Override
  public void filter(Filter[] filters) {
    runtimeFilters.set(filters);
  }

  @Override
  public InputPartition[] planInputPartitions() {
    List<Filter> filters = new ArrayList<>(plan.filters);
    filters.addAll(Arrays.asList(runtimeFilters.get()));
    runtimeFilters.remove();
    return LockedTable.plan(
            settings, plan.table, new PartitionFilter(plan.table, filters), this::splits)
        .toArray(new InputPartition[0]);
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    return erasures == null
        ? new ReaderFactory(plan, ReaderFactory.sharedConf(settings))
        : erasures.readers(false);
  }

  private List<Split> splits(LockedTable locked) {
    if (!plan.versions.isLatest()) {
      return plan.versions.splits(locked);
    }
    Lister.Purpose purpose =
        plan.needsRowIds() ? Lister.Purpose.ROWS_WITH_IDS : Lister.Purpose.ROWS;
    return locked.splits(purpose, Split.Sizes.ofSession());
  }
}
