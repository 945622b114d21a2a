package org.hivemerge.spark;

import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.hivemerge.core.Api;
import org.hivemerge.core.jobs.RestoreJob;
import org.hivemerge.core.options.Option;
import org.hivemerge.spark.jobs.JobResult;
import org.hivemerge.spark.jobs.Source;
import org.hivemerge.spark.jobs.SparkJob;
import org.jspecify.annotations.Nullable;

/**
 * Runs the jobs of {@code CALL hive_merge} on one table, from Java or Scala.
 *
 * <pre>{@code
 * MergeTable customer = new MergeTable(spark, "acid.dw.customer");
 * Counts counts = customer.option("key", "id").option("scd", 2).merge(updates);
 * }</pre>
 *
 * <p>It is immutable, so threads can share it. Each job has run when its method returns. One that
 * must not go ahead throws a {@link SparkRefusal}.
 */
@Api
public final class MergeTable {
  private final SparkSession spark;
  private final Map<String, String> options;

  /** Takes the table's name, as {@code catalog.database.table} or {@code database.table}. */
  public MergeTable(SparkSession spark, String target) {
    this(spark, Collections.singletonMap(Option.TARGET.label(), target));
  }

  private MergeTable(SparkSession spark, Map<String, String> options) {
    this.spark = spark;
    this.options = options;
  }

  /**
   * Gives a copy whose jobs have one more option. The table's properties supply the others.
   *
   * @param value a text, a number, a boolean, a date or a time, or null to unset the option
   */
  public MergeTable option(String name, @Nullable Object value) {
    Map<String, String> more = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    more.putAll(options);
    more.put(name, Objects.toString(value, ""));
    return new MergeTable(spark, more);
  }

  /** Merges these rows, which may be a micro-batch in {@code foreachBatch}. */
  public Counts merge(Dataset<?> rows) {
    return counts(SparkJob.MERGE, rows);
  }

  /** Merges the table or view that the option {@code source} names. */
  public Counts merge() {
    return counts(SparkJob.MERGE, null);
  }

  /**
   * Shows the values that a merge of these rows would change, or with a {@code limit} of 0 the
   * counts.
   */
  public Dataset<Row> diff(Dataset<?> rows) {
    return rows(SparkJob.DIFF, rows);
  }

  /** The same for the option {@code source}. */
  public Dataset<Row> diff() {
    return rows(SparkJob.DIFF, null);
  }

  /** Shows what a type 2 table has recorded from the option {@code since} on. */
  public Dataset<Row> changes() {
    return rows(SparkJob.CHANGES, null);
  }

  /** Lists the faults in the table's rows. */
  public Dataset<Row> check() {
    return rows(SparkJob.CHECK, null);
  }

  /** Fills the hash column from today's columns. */
  public Counts rehash() {
    return counts(SparkJob.REHASH, null);
  }

  /** Takes a type 2 table back to how it stood before the option {@code since}. */
  public Counts rollback() {
    return counts(SparkJob.ROLLBACK, null);
  }

  /** Takes a table of any type back to just before the job of this number in its history. */
  public Counts restore(long before) {
    return option(RestoreJob.BEFORE, before).counts(SparkJob.RESTORE, null);
  }

  /** Removes every version of these keys, and keeps them out of later merges. */
  public Counts erase(Dataset<?> keys) {
    return counts(SparkJob.ERASE, keys);
  }

  /** The same for the keys that the option {@code where} finds, or {@code source} lists. */
  public Counts erase() {
    return counts(SparkJob.ERASE, null);
  }

  /** Lets these erased keys in again. */
  public Counts readmit(Dataset<?> keys) {
    return counts(SparkJob.READMIT, keys);
  }

  /** Says whether these keys have left the disk. */
  public Row eraseStatus(Dataset<?> keys) {
    return rows(SparkJob.ERASE_STATUS, keys).first();
  }

  /** The same for all erased keys, or for those of the option {@code where} or {@code source}. */
  public Row eraseStatus() {
    return rows(SparkJob.ERASE_STATUS, null).first();
  }

  /** Lists the jobs that have run on the table, the newest first. */
  public Dataset<Row> history() {
    return rows(SparkJob.HISTORY, null);
  }

  /** Compacts the table and its side tables. The option {@code wait} waits for Hive to do so. */
  public Dataset<Row> compact() {
    return rows(SparkJob.COMPACT, null);
  }

  /** Makes this Iceberg table a copy of a transactional one, or brings it up to date. */
  public Dataset<Row> migrate(String source) {
    return option(Option.SOURCE.label(), source).rows(SparkJob.MIGRATE, null);
  }

  /**
   * Designs a table for such rows, or adopts an existing one. The option {@code apply} carries it
   * out.
   */
  public Dataset<Row> init(Dataset<?> rows) {
    return rows(SparkJob.INIT, rows);
  }

  /** The same for the option {@code source}. */
  public Dataset<Row> init() {
    return rows(SparkJob.INIT, null);
  }

  private Counts counts(SparkJob job, @Nullable Dataset<?> rows) {
    return new Counts(run(job, rows));
  }

  private Dataset<Row> rows(SparkJob job, @Nullable Dataset<?> rows) {
    JobResult result = run(job, rows);
    return spark.createDataFrame(result.rows(), result.schema());
  }

  private JobResult run(SparkJob job, @Nullable Dataset<?> rows) {
    return spark.withActive(
        () -> {
          JobCall call = JobCall.of(spark, job, options.entrySet());
          return rows == null ? call.run() : call.run(Source.of(rows.toDF()), null);
        });
  }
}
