package org.hivemerge.spark;

import java.util.Locale;
import java.util.Objects;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.streaming.Sink;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.CreatableRelationProvider;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.sources.RelationProvider;
import org.apache.spark.sql.sources.StreamSinkProvider;
import org.apache.spark.sql.sources.TableScan;
import org.apache.spark.sql.streaming.OutputMode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.core.Api;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.spark.acid.metastore.ConnectorOptions;
import org.hivemerge.spark.acid.metastore.Pause;
import org.hivemerge.spark.jobs.Counts;
import org.hivemerge.spark.jobs.Source;
import org.hivemerge.spark.store.Frames;
import org.hivemerge.spark.store.MicroBatch;
import scala.collection.immutable.Map;

/**
 * {@code format("hive-merge")}. A write merges a DataFrame or a stream, and a read gives the counts
 * of the session's last merge into the target.
 */
@Api
public final class MergeFormat
    implements DataSourceRegister, CreatableRelationProvider, RelationProvider, StreamSinkProvider {
  private static final String QUERY_ID = "sql.streaming.queryId";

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
    return new CountsRelation(
        context, new FormatCall(context.sparkSession(), options).run(Source.of(batch), null));
  }

  @Override
  public BaseRelation createRelation(SQLContext context, Map<String, String> options) {
    return new CountsRelation(
        context, new FormatCall(context.sparkSession(), options).lastCounts());
  }

  @Override
  public Sink createSink(
      SQLContext context,
      Map<String, String> options,
      scala.collection.Seq<String> partitionColumns,
      OutputMode mode) {
    SparkSession spark = context.sparkSession();
    FormatCall call = new FormatCall(spark, options);
    return new Sink() {
      @Override
      public void addBatch(long batch, Dataset<Row> rows) {
        try {
          call.run(
              Source.ofMicroBatch(spark, rows),
              new MicroBatch(
                  Objects.requireNonNull(spark.sparkContext().getLocalProperty(QUERY_ID)), batch));
        } catch (Refusal refusal) {
          // The ledger words a stream's stop as a failure of its files.
          throw Thread.currentThread().isInterrupted() ? Pause.cancelled(refusal) : refusal;
        }
      }

      @Override
      public String toString() {
        return shortName();
      }
    };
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

  private static final class CountsRelation extends BaseRelation implements TableScan {
    private final SQLContext context;
    private final Counts counts;

    CountsRelation(SQLContext context, Counts counts) {
      this.context = context;
      this.counts = counts;
    }

    @Override
    public SQLContext sqlContext() {
      return context;
    }

    @Override
    public StructType schema() {
      return counts.schema();
    }

    @Override
    public RDD<Row> buildScan() {
      return Frames.context().parallelize(counts.rows(), 1).rdd();
    }
  }
}
