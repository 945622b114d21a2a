package org.hivemerge.embedded.spark;

import java.sql.SQLException;
import java.util.Optional;

/** Drives Spark 4's own AUTO CDC of type 2 without a pipeline, on transactional tables. */
public final class AutoCdc {
  /** $ stands for AUTO CDC's package. */
  private static final String PROCESSOR =
      String.join(
          "\n",
          "var events = (org.apache.spark.sql.classic.Dataset<Row>) spark.table(\"%s\");",
          "java.util.function.Function<String, scala.collection.immutable.Seq<$.UnqualifiedColumnName>> columns =",
          "    names -> scala.jdk.javaapi.CollectionConverters.asScala(",
          "        java.util.Arrays.stream(names.split(\",\")).map($.UnqualifiedColumnName::new).toList()).toSeq();",
          "var processor = new $.Scd2BatchProcessor(",
          "    new $.ChangeArgs(columns.apply(\"id\"), col(\"%s\"), $.ScdType.Type2$.MODULE$, scala.Option.apply(%s),",
          "        scala.Option.apply(new $.ColumnSelection.ExcludeColumns(columns.apply(\"%s\"))), scala.Option.empty()),",
          "    events.schema().apply(\"%2$s\").dataType());",
          "String definitions = processor.preprocessMicrobatch(events).schema().toNullable().toDDL();");

  private final SparkClient spark;
  private final String processor;

  /**
   * @param events the view of the events, whose key is id
   * @param deleteWhen the condition of a delete
   * @param leftOut the events' columns that the target lacks, with commas between them
   */
  public AutoCdc(
      SparkClient spark,
      String events,
      String sequence,
      Optional<String> deleteWhen,
      String leftOut) {
    this.spark = spark;
    String deletes = deleteWhen.map(condition -> "expr(\"" + condition + "\")").orElse("null");
    processor = String.format(PROCESSOR, events, sequence, deletes, leftOut);
  }

  public void createTarget(String target) throws SQLException {
    run("spark.sql(\"CREATE TABLE " + target + " (\" + definitions + \")\");");
  }

  /** The table in which it keeps the events that leave no row. */
  public void createMemory(String memory) throws SQLException {
    run(
        String.format(
            "spark.sql(\"CREATE TABLE %s (\" + definitions + \", \" + $.Scd2BatchProcessor$.MODULE$.deletedByBatchIdColName() + \" BIGINT)\");",
            memory));
  }

  /** Fills an empty target with events of distinct keys, without a merge. */
  public void load(String target) throws SQLException {
    run("processor.preprocessMicrobatch(events).writeTo(\"" + target + "\").append();");
  }

  public void merge(String target, String memory, int batch) throws SQLException {
    run(
        String.format(
            String.join(
                "\n",
                "java.util.function.Function<String, org.apache.spark.sql.catalyst.TableIdentifier> named =",
                "    table -> new org.apache.spark.sql.catalyst.TableIdentifier(",
                "        table, scala.Option.apply(spark.catalog().currentDatabase()), scala.Option.apply(\"acid\"));",
                "new $.Scd2ForeachBatchHandler(processor, named.apply(\"%s\"), named.apply(\"%s\")).execute(events, %s);"),
            memory,
            target,
            batch));
  }

  private void run(String java) throws SQLException {
    spark.runJava(
        (processor + java).replaceAll("(?<!\\w)\\$\\.", "org.apache.spark.sql.pipelines.autocdc."));
  }
}
