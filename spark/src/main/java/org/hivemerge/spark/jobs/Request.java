package org.hivemerge.spark.jobs;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.SparkSession;
import org.hivemerge.core.columns.Lookup;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.options.GivenOptions;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.sidetables.SideTableNames;
import org.hivemerge.spark.acid.metastore.ConnectorOptions;
import org.hivemerge.spark.acid.read.Scans;
import org.hivemerge.spark.acid.transaction.AcidTransaction;
import org.hivemerge.spark.acid.transaction.Intent;
import org.hivemerge.spark.acid.transaction.Statement;
import org.jspecify.annotations.Nullable;

/** What a program asks of the format: its options, and the rows of the source. */
public final class Request {
  /** A job takes one write id of its target, whether it changes a row or not. */
  static final long OWN_WRITES = 1;

  final SparkSession spark;
  final ConnectorOptions settings;
  final TableName target;
  final Source source;

  /** The options under their names as variables, such as merge.key. */
  final HashMap<String, String> variables;

  public Request(
      SparkSession spark,
      ConnectorOptions settings,
      TableName target,
      Map<String, String> variables,
      Source source) {
    this.spark = spark;
    this.settings = settings;
    this.target = target;
    this.source = source;
    this.variables = new HashMap<>(variables);
  }

  /** Reads the options, and lets the tables know the source. */
  GivenOptions options(KnownTables tables, UnaryOperator<Map<String, String>> defaults) {
    GivenOptions given =
        GivenOptions.forRows(variables, target, name -> defaults.apply(tables.properties(name)));
    tables.add(source.schema(given.source(), Lookup.fullAcidTarget(tables, target)));
    return given;
  }

  SideTableNames sideTables(KnownTables tables) {
    return new SideTableNames(tables, Lookup.fullAcidTarget(tables, target));
  }

  /** Locks the target and its side tables against every other merge and erasure. */
  Intent intent(KnownTables tables, Collection<TableName> sideTables) {
    Intent intent = Intent.toMerge(tables.describe(target)).readingByItself();
    for (TableName side : sideTables) {
      intent.withLease(side);
      if (tables.find(side) != null) {
        intent.alsoUpdating(side);
      }
    }
    tablesBehindSource().forEach(intent::alsoSharing);
    return intent;
  }

  Set<TableName> tablesBehindSource() {
    return source.tablesBehind(settings.metastore());
  }

  Scans scans(KnownTables tables, AcidTransaction transaction) {
    return new Scans(settings, transaction, tables::describe);
  }

  /** Reads what the job's own transaction has committed, in another one. */
  <T> T afterCommit(Function<AcidTransaction, T> reading) {
    return Statement.readAnew(settings.metastore(), reading);
  }

  /** Runs a job in a transaction, which ends with it. Without an intent, it only reads. */
  Counts within(@Nullable Intent intent, Function<AcidTransaction, Counts> job) {
    try {
      if (intent == null) {
        return Statement.read(settings.metastore(), job);
      }
      AcidTransaction transaction = intent.begin(settings);
      try {
        return job.apply(transaction);
      } finally {
        transaction.end();
      }
    } finally {
      source.release();
    }
  }

  /** Finds a task's refusal among the causes of Spark's own error. */
  static <T> T refusing(Supplier<T> work) {
    try {
      return work.get();
    } catch (Exception failure) {
      for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
        if (cause instanceof Refusal) {
          throw (Refusal) cause;
        }
      }
      throw failure;
    }
  }
}
