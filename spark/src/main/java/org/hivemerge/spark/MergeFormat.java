package org.hivemerge.spark;

import java.util.AbstractMap.SimpleImmutableEntry;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map.Entry;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.util.CaseInsensitiveMap;
import org.apache.spark.sql.execution.streaming.Sink;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.CreatableRelationProvider;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.sources.RelationProvider;
import org.apache.spark.sql.sources.StreamSinkProvider;
import org.apache.spark.sql.sources.TableScan;
import org.apache.spark.sql.streaming.OutputMode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.core.Api;
import org.hivemerge.spark.acid.metastore.ConnectorOptions;
import org.hivemerge.spark.jobs.JobResult;
import org.hivemerge.spark.jobs.Source;
import org.hivemerge.spark.jobs.SparkJob;
import org.hivemerge.spark.store.Frames;
import scala.collection.immutable.Map;

/**
 * {@code format("hive-merge")}. A write merges a DataFrame or a stream, and a read gives the counts
 * of the session's last merge into the target.
 */
@Api
public final class MergeFormat
    implements DataSourceRegister, CreatableRelationProvider, RelationProvider, StreamSinkProvider {
  static final String QUERY_ID = "sql.streaming.queryId";
  private static final String ACTION = "action";

  public MergeFormat() {}

  @Override
  public String shortName() {
    return "hive-merge";
  }

  @Override
  public BaseRelation createRelation(
      SQLContext context, SaveMode mode, Map<String, String> options, Dataset<Row> batch) {
    // A program that names no mode has the second one.
    if (mode != SaveMode.Append && mode != SaveMode.ErrorIfExists) {
      throw ConnectorOptions.bad(
          "mode",
          mode.name().toLowerCase(Locale.ROOT),
          "append. To delete the keys that the source lacks, set snapshot");
    }
    JobCall call = callOf(context, options);
    return new CountsRelation(
        context,
        LastCounts.keep(
            context.sparkSession(), call.target(), () -> call.run(Source.of(batch), null)));
  }

  @Override
  public BaseRelation createRelation(SQLContext context, Map<String, String> options) {
    return new CountsRelation(
        context, LastCounts.of(context.sparkSession(), callOf(context, options).target()));
  }

  @Override
  public Sink createSink(
      SQLContext context,
      Map<String, String> options,
      scala.collection.Seq<String> partitionColumns,
      OutputMode mode) {
    return new MergeSink(context.sparkSession(), callOf(context, options));
  }

  /** The same method as Spark 4 has it. */
  public Sink createSink(
      SQLContext context,
      Map<String, String> options,
      scala.collection.immutable.Seq<String> partitionColumns,
      OutputMode mode) {
    return createSink(context, options, (scala.collection.Seq<String>) partitionColumns, mode);
  }

  /** Spark 4 asks this. The merge itself refuses the types that it needs and Hive lacks. */
  public boolean supportsDataType(DataType type) {
    return true;
  }

  private static JobCall callOf(SQLContext context, Map<String, String> options) {
    List<Entry<String, String>> arguments = new ArrayList<>();
    // Spark hands the names over in lower case, which Hadoop's settings do not allow.
    (options instanceof CaseInsensitiveMap
            ? ((CaseInsensitiveMap<String>) options).originalMap()
            : options)
        .foreach(
            option ->
                arguments.add(
                    new SimpleImmutableEntry<>(option._1(), Objects.toString(option._2(), ""))));
    Predicate<Entry<String, String>> isAction =
        option -> option.getKey().trim().equalsIgnoreCase(ACTION);
    String action =
        arguments.stream()
            .filter(isAction)
            .map(option -> option.getValue().trim())
            .findAny()
            .orElse("merge");
    arguments.removeIf(isAction);
    SparkJob job =
        Stream.of(SparkJob.MERGE, SparkJob.ERASE, SparkJob.READMIT)
            .filter(known -> known.label().equalsIgnoreCase(action))
            .findAny()
            .orElseThrow(() -> ConnectorOptions.bad(ACTION, action, "merge, erase or readmit"));
    return JobCall.of(context.sparkSession(), job, arguments);
  }

  private static final class CountsRelation extends BaseRelation implements TableScan {
    private final SQLContext context;
    private final JobResult counts;

    CountsRelation(SQLContext context, JobResult counts) {
      this.context = context;
      this.counts = counts;
    }

    @Override
    public SQLContext sqlContext() {
      return context;
    }

    @Override
    public StructType schema() {
      return counts
          .schema()
          .add("skipped", DataTypes.BooleanType)
          .add("write_id", DataTypes.LongType);
    }

    @Override
    public RDD<Row> buildScan() {
      Row row = counts.rows().get(0);
      Object[] values =
          Stream.concat(
                  IntStream.range(0, row.length()).mapToObj(row::get),
                  Stream.of(counts.wasSkipped, counts.writeId))
              .toArray();
      return Frames.context()
          .parallelize(Collections.singletonList(RowFactory.create(values)), 1)
          .rdd();
    }
  }
}
