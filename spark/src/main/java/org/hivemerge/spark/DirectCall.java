package org.hivemerge.spark;

import org.apache.spark.sql.SparkSession;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.spark.acid.AcidOriginal;
import org.hivemerge.spark.jobs.JobResult;
import org.hivemerge.spark.jobs.OwnArguments;
import org.hivemerge.spark.jobs.Request;
import org.hivemerge.spark.jobs.Source;
import org.hivemerge.spark.jobs.SparkJob;
import org.hivemerge.spark.store.JobExecution;
import org.hivemerge.spark.store.MicroBatch;
import org.hivemerge.spark.store.Original;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A job that Spark runs itself, on the target's files. */
final class DirectCall extends JobCall {
  private static final Logger LOG = LoggerFactory.getLogger(DirectCall.class);

  private final JobTarget target;

  DirectCall(SparkSession spark, SparkJob job, JobArguments arguments) {
    super(spark, job, arguments);
    target = JobTarget.of(spark, arguments.target(), arguments.connection);
  }

  @Override
  TableName target() {
    return target.name;
  }

  @Override
  JobResult run(JobExecution execution, Source source, @Nullable MicroBatch microBatch) {
    return execute(execution, source, microBatch, null);
  }

  @Override
  JobResult runOnNamedSource(JobExecution execution) {
    return job == SparkJob.MIGRATE ? migrate(execution) : run(execution, namedSource(), null);
  }

  /** The table or view that the arguments name, or else the target's properties. */
  private Source namedSource() {
    String name = arguments.source();
    TableSchema table =
        name == null && job.takesBatch() ? target.newStore().tables().peek(target.name) : null;
    if (table != null) {
      name = Option.SOURCE.valueIn(table.properties());
    }
    return name == null
        ? Source.none(spark)
        : find(new NamedSource(spark, name), target.transactional);
  }

  private JobResult migrate(JobExecution execution) {
    String name = Option.SOURCE.valueIn(arguments.variables);
    NamedTable table =
        name == null ? null : new NamedTable(Option.SOURCE.label(), name, arguments.connection);
    if (table == null || !table.isTransactional(table.name)) {
      throw Option.SOURCE.refuse(
          "must name one of Hive's transactional tables, as in acid.dw.customer.");
    }
    arguments.variables.remove(Option.SOURCE.toString());
    return AcidOriginal.read(
        table.settings,
        table.name,
        original -> execute(execution, Source.none(spark), null, original));
  }

  private JobResult execute(
      JobExecution execution,
      Source source,
      @Nullable MicroBatch microBatch,
      @Nullable Original original) {
    Request request =
        new Request(
            spark,
            target.newStore(),
            target.name,
            arguments.variables,
            new OwnArguments(arguments.own),
            source,
            microBatch,
            original);
    JobResult result = execution.execute(() -> job.run(request), JobResult::metrics);
    if (result.writeId != null || job == SparkJob.MERGE) {
      LOG.info("{} {}: {}", job.label(), target.name, result.metrics());
    }
    return result;
  }
}
