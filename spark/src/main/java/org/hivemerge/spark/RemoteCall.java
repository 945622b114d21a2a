package org.hivemerge.spark;

import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.options.Names;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.spark.acid.metastore.ConnectorOptions;
import org.hivemerge.spark.jobs.JobResult;
import org.hivemerge.spark.jobs.Source;
import org.hivemerge.spark.jobs.SparkJob;
import org.hivemerge.spark.remote.RemoteJobs;
import org.hivemerge.spark.store.JobExecution;
import org.hivemerge.spark.store.MicroBatch;
import org.hivemerge.spark.store.SparkErrors;
import org.jspecify.annotations.Nullable;

/** A job that HiveServer2 runs. Spark needs neither a catalog nor a metastore for its target. */
final class RemoteCall extends JobCall {
  private final RemoteJobs server;
  private final TableName target;

  RemoteCall(SparkSession spark, SparkJob job, JobArguments arguments) {
    super(spark, job, arguments);
    String text = arguments.target();
    server = new RemoteJobs(arguments.ofServer, ConnectorOptions.hadoopConf(arguments.connection));
    List<String> parts = NamedTable.partsOf(Option.TARGET.label(), text);
    int last = parts.size() - 1;
    if (last > 2 || (last == 2 && !NamedTable.isOurs(parts.get(0)))) {
      throw Option.TARGET.refuse(
          "is "
              + Messages.quote(text)
              + ", but with a url it must be one of Hive's tables, as DATABASE.TABLE.");
    }
    target =
        new TableName(
            last == 0 ? spark.catalog().currentDatabase() : parts.get(last - 1), parts.get(last));
  }

  @Override
  TableName target() {
    return target;
  }

  @Override
  JobResult run(JobExecution execution, Source source, @Nullable MicroBatch microBatch) {
    if (microBatch != null) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_OPTION,
          "A stream's sink takes no url. Merge its micro-batches in foreachBatch.");
    }
    return execution.execute(
        () -> SparkErrors.unwrapping(() -> server.run(job, target, arguments.variables, source)),
        JobResult::counts);
  }

  @Override
  JobResult runOnNamedSource(JobExecution execution) {
    String name = arguments.source();
    return run(
        execution,
        name == null ? Source.none(spark) : rowsToSend(new NamedSource(spark, name)),
        null);
  }

  /** There are none if the server can read the source itself. */
  private Source rowsToSend(NamedSource source) {
    Optional<TableName> inHive = source.inHiveAlone();
    inHive.ifPresent(
        table -> arguments.variables.put(Option.SOURCE.toString(), Names.quoted(table)));
    return inHive.isPresent() ? Source.none(spark) : find(source, null);
  }
}
