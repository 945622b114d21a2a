package org.hivemerge.spark;

import java.util.Collection;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.options.GivenOptions;
import org.hivemerge.core.options.Names;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.spark.acid.AcidOriginal;
import org.hivemerge.spark.acid.metastore.ConnectorOptions;
import org.hivemerge.spark.jobs.JobResult;
import org.hivemerge.spark.jobs.OwnArguments;
import org.hivemerge.spark.jobs.Request;
import org.hivemerge.spark.jobs.Source;
import org.hivemerge.spark.jobs.SparkJob;
import org.hivemerge.spark.remote.RemoteJobs;
import org.hivemerge.spark.store.JobExecution;
import org.hivemerge.spark.store.MicroBatch;
import org.hivemerge.spark.store.Original;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One call of a job, by any of the ways in. It sorts the arguments, and finds the tables. */
final class JobCall {
  private static final Logger LOG = LoggerFactory.getLogger(JobCall.class);

  final JobTarget target;
  private final SparkSession spark;
  private final SparkJob job;
  private final Map<String, String> variables = new HashMap<>();
  private final Map<String, String> own = new HashMap<>();
  private final Map<String, String> connection = new HashMap<>();
  private final Map<String, String> ofServer = new TreeMap<>();

  /** Null if Spark runs the job itself. */
  private final @Nullable RemoteJobs server;

  /** Takes the arguments' names as people type them. The session must be the active one. */
  JobCall(SparkSession spark, SparkJob job, Collection<Map.Entry<String, String>> arguments) {
    this.spark = spark;
    this.job = job;
    arguments.forEach(argument -> take(argument.getKey().trim(), argument.getValue()));
    String table = Option.TARGET.valueIn(variables);
    if (table == null) {
      throw Option.TARGET.refuse(
          "is not set. Name it, as in target => 'acid.dw.customer' or .option(\"target\", \"acid.dw.customer\").");
    }
    server =
        ofServer.isEmpty()
            ? null
            : new RemoteJobs(ofServer, ConnectorOptions.hadoopConf(connection));
    target =
        server == null ? JobTarget.of(spark, table, connection) : JobTarget.onServer(spark, table);
  }

  /** The table or view that the arguments name, or else the target's properties. */
  private Source namedSource() {
    String name = job.takesBatch() || job.takesKeys() ? Option.SOURCE.valueIn(variables) : null;
    TableSchema table =
        name == null && job.takesBatch() && server == null
            ? target.newStore().tables().peek(target.name)
            : null;
    if (table != null) {
      name = Option.SOURCE.valueIn(table.properties());
    }
    if (name == null) {
      return Source.none(spark);
    }
    NamedSource source = new NamedSource(spark, GivenOptions.unquoted(name), target);
    Optional<TableName> inHive = server == null ? Optional.empty() : source.inHiveAlone();
    if (inHive.isPresent()) {
      variables.put(Option.SOURCE.toString(), Names.quoted(inHive.get()));
      return Source.none(spark);
    }
    if (source.isHandedOver()) {
      variables.remove(Option.SOURCE.toString());
    }
    return source.find();
  }

  JobResult run(Source source, @Nullable MicroBatch microBatch) {
    return run(newExecution(), source, microBatch, null);
  }

  /** Runs the job on the source that it names. */
  JobResult run() {
    return run(newExecution());
  }

  /** Runs the job on the source that it names, and gives the plan of its result. */
  LogicalPlan runAsStatement() {
    JobExecution execution = newExecution();
    JobResult result = run(execution);
    return execution.finishedWith(result.rows(), result.schema());
  }

  private JobResult run(JobExecution execution) {
    if (job != SparkJob.MIGRATE || server != null) {
      return run(execution, namedSource(), null, null);
    }
    String name = Option.SOURCE.valueIn(variables);
    NamedTable table =
        name == null ? null : new NamedTable(Option.SOURCE.label(), name, connection);
    if (table == null || !table.isTransactional(table.name)) {
      throw Option.SOURCE.refuse(
          "must name one of Hive's transactional tables, as in acid.dw.customer.");
    }
    variables.remove(Option.SOURCE.toString());
    return AcidOriginal.read(
        table.settings, table.name, original -> run(execution, Source.none(spark), null, original));
  }

  private JobResult run(
      JobExecution execution,
      Source source,
      @Nullable MicroBatch microBatch,
      @Nullable Original original) {
    RemoteJobs remote = server;
    if (remote != null) {
      if (microBatch != null) {
        throw Refusal.of(
            ErrorCode.MERGE_BAD_OPTION,
            "A stream's sink takes no url. Merge its micro-batches in foreachBatch.");
      }
      return execution.execute(
          () -> remote.run(job, target.name, variables, source), JobResult::counts);
    }
    Request request =
        new Request(
            spark,
            target.newStore(),
            target.name,
            variables,
            new OwnArguments(own),
            source,
            microBatch,
            original);
    JobResult result = execution.execute(() -> job.run(request), JobResult::metrics);
    if (result.writeId != null || job == SparkJob.MERGE) {
      LOG.info("{} {}: {}", job.label(), target.name, result.metrics());
    }
    return result;
  }

  private JobExecution newExecution() {
    return new JobExecution(spark, "hive_merge." + job.label() + " " + target.name);
  }

  private void take(String name, String value) {
    String lowerCase = name.toLowerCase(Locale.ROOT);
    if (job.ownArguments().contains(lowerCase)) {
      putOnce(own, lowerCase, value);
    } else if (RemoteJobs.ARGUMENTS.contains(lowerCase)) {
      // No message may quote a url, which could hold a password.
      if (!value.trim().isEmpty()) {
        ofServer.put(lowerCase, value);
      }
    } else if (!Option.claims(name) && ConnectorOptions.takes(name)) {
      putOnce(connection, name, value);
    } else if (!value.trim().isEmpty()) {
      putOnce(
          variables,
          Option.named(Option.claims(name) ? name : Option.PREFIX + name).toString(),
          value);
    }
  }

  private static void putOnce(Map<String, String> arguments, String name, String value) {
    String earlier = arguments.put(name, value);
    if (earlier != null && !earlier.trim().equals(value.trim())) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_OPTION,
          name
              + " is set twice, to "
              + Messages.quote(earlier)
              + " and "
              + Messages.quote(value)
              + ".");
    }
  }
}
