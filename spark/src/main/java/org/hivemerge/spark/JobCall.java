package org.hivemerge.spark;

import java.util.Collection;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.spark.jobs.JobResult;
import org.hivemerge.spark.jobs.Source;
import org.hivemerge.spark.jobs.SparkJob;
import org.hivemerge.spark.store.JobExecution;
import org.hivemerge.spark.store.MicroBatch;
import org.jspecify.annotations.Nullable;

/** One call of a job, by any of the ways in. */
abstract class JobCall {
  final SparkSession spark;
  final SparkJob job;
  final JobArguments arguments;

  JobCall(SparkSession spark, SparkJob job, JobArguments arguments) {
    this.spark = spark;
    this.job = job;
    this.arguments = arguments;
  }

  /** The session must be the active one. */
  static JobCall of(SparkSession spark, SparkJob job, Collection<Map.Entry<String, String>> typed) {
    JobArguments arguments = new JobArguments(job, typed);
    return arguments.ofServer.isEmpty()
        ? new DirectCall(spark, job, arguments)
        : new RemoteCall(spark, job, arguments);
  }

  abstract TableName target();

  abstract JobResult run(JobExecution execution, Source source, @Nullable MicroBatch microBatch);

  abstract JobResult runOnNamedSource(JobExecution execution);

  JobResult run(Source source, @Nullable MicroBatch microBatch) {
    return run(newExecution(), source, microBatch);
  }

  /** Runs the job on the source that it names. */
  JobResult run() {
    return runOnNamedSource(newExecution());
  }

  /** Runs the job on the source that it names, and gives the plan of its result. */
  LogicalPlan runAsStatement() {
    JobExecution execution = newExecution();
    JobResult result = runOnNamedSource(execution);
    return execution.finishedWith(result.rows(), result.schema());
  }

  /** Takes a transactional target, whose metastore may have the source too. */
  Source find(NamedSource source, @Nullable NamedTable target) {
    if (source.isHandedOver()) {
      arguments.variables.remove(Option.SOURCE.toString());
    }
    return source.find(target, arguments.connection);
  }

  private JobExecution newExecution() {
    return new JobExecution(spark, "hive_merge." + job.label() + " " + target());
  }
}
