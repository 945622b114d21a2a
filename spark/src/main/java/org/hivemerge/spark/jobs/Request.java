package org.hivemerge.spark.jobs;

import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.spark.store.MicroBatch;
import org.hivemerge.spark.store.Original;
import org.hivemerge.spark.store.Store;
import org.jspecify.annotations.Nullable;

/** What a program asks for: a job's options, and the rows of its source. */
public final class Request {
  final SparkSession spark;
  final Store store;
  final TableName target;

  /** The options under their names as variables, such as merge.key. */
  final Map<String, String> variables;

  final OwnArguments arguments;
  final Source source;
  final @Nullable MicroBatch microBatch;

  /** Null unless the job copies a whole table. */
  final @Nullable Original original;

  public Request(
      SparkSession spark,
      Store store,
      TableName target,
      Map<String, String> variables,
      OwnArguments arguments,
      Source source,
      @Nullable MicroBatch microBatch,
      @Nullable Original original) {
    this.spark = spark;
    this.store = store;
    this.target = target;
    this.variables = variables;
    this.arguments = arguments;
    this.source = source;
    this.microBatch = microBatch;
    this.original = original;
  }

  Request with(Map<String, String> otherVariables) {
    return new Request(
        spark, store, target, otherVariables, arguments, source, microBatch, original);
  }
}
