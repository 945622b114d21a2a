package org.hivemerge.benchmarks.spark;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import org.hivemerge.benchmarks.rig.Bench;
import org.hivemerge.benchmarks.rig.Contender;
import org.hivemerge.benchmarks.rig.Race;
import org.hivemerge.benchmarks.rig.Workload;
import org.hivemerge.benchmarks.tables.Feed;

/** format("hive-merge") against Spark's own AUTO CDC, and against itself on fewer rows. */
record MergeRaces(SparkSide spark, Workload workload, int runs) {
  /** Makes AUTO CDC's processor for the events in the view of that name. $ is its package. */
  private static final String PROCESSOR =
      """
      var events = (org.apache.spark.sql.classic.Dataset<Row>) spark.table("events");
      java.util.function.Function<String, scala.collection.immutable.Seq<$.UnqualifiedColumnName>> only =
          name -> scala.jdk.javaapi.CollectionConverters.asScala(java.util.List.of(new $.UnqualifiedColumnName(name))).toSeq();
      var processor = new $.Scd2BatchProcessor(
          new $.ChangeArgs(only.apply("id"), col("changed_on"), $.ScdType.Type2$.MODULE$, scala.Option.empty(),
              scala.Option.apply(new $.ColumnSelection.ExcludeColumns(only.apply("changed_on"))), scala.Option.empty()),
          org.apache.spark.sql.types.DataTypes.DateType);
      """;

  /** It needs Spark 4. Both write transactional tables that start with the same rows. */
  void againstAutoCdc() throws IOException, SQLException {
    Feed events = Feed.ofEvents(workload.incrementOfEvents());
    Contender ours = new SparkMerge(spark.client()).on(workload, events, 2);
    List<Contender> contenders = List.of(ours, autoCdc(events.table()));
    Race.warmUp(spark.bench(), contenders.subList(0, 1));
    Race race = new Race(spark.bench(), "Increment with a sequence, type 2, in Spark 4");
    race.run(runs, contenders);
    race.report(SparkMerge.NAME);
  }

  void growth() throws IOException, SQLException {
    SparkMerge merge = new SparkMerge(spark.client());
    Contender small = merge.on(workload.tenth(), Feed.of(workload.tenth().increment()), 2);
    Contender large = merge.on(workload, Feed.of(workload.increment()), 2);
    Race.warmUp(spark.bench(), List.of(large, small));
    Race race = new Race(spark.bench(), "Ten times the rows, type 2, in Spark");
    for (int run = 0; run < runs; run++) {
      race.time(small.named("a tenth"));
      race.time(large.named("all"));
    }
    race.report("a tenth");
  }

  private Contender autoCdc(String source) throws IOException, SQLException {
    Bench bench = spark.bench();
    String target = workload.name("auto_cdc");
    String memory = workload.name("auto_cdc_memory");
    readEvents(workload.initial(), ", DATE '2000-01-01' AS changed_on");
    bench.generated(
        target,
        () -> {
          create(target, "\"\"");
          run("processor.preprocessMicrobatch(events).writeTo(\"" + target + "\").append();");
        });
    bench.generated(
        memory,
        () ->
            create(
                memory,
                "\", \" + $.Scd2BatchProcessor$.MODULE$.deletedByBatchIdColName() + \" BIGINT\""));
    readEvents(source, "");
    String merge =
        """
        java.util.function.Function<String, org.apache.spark.sql.catalyst.TableIdentifier> named =
            table -> new org.apache.spark.sql.catalyst.TableIdentifier(table, scala.Option.apply("default"), scala.Option.apply("acid"));
        new $.Scd2ForeachBatchHandler(processor, named.apply("%s"), named.apply("%s")).execute(events, 1);"""
            .formatted(memory, target);
    return new Contender(
        "AUTO CDC",
        () -> {
          bench.reset(target);
          bench.reset(memory);
        },
        () -> run(merge),
        () -> bench.run(workload.digest(target, "`__end_at` IS NULL")));
  }

  /** AUTO CDC wants the events in the very types of its target. */
  private void readEvents(String table, String more) throws SQLException {
    String columns = workload.columns().inSpark() + (more.isEmpty() ? ", changed_on" : more);
    spark.run(
        "CREATE OR REPLACE TEMPORARY VIEW events AS SELECT "
            + columns
            + " FROM "
            + spark.plainView(table));
  }

  /** Takes Java for the text that ends the list of columns. */
  private void create(String table, String moreColumns) throws SQLException {
    run(
        "spark.sql(\"CREATE TABLE %s (\" + processor.preprocessMicrobatch(events).schema().toNullable().toDDL() + %s + \")\");"
            .formatted(table, moreColumns));
  }

  private void run(String java) throws SQLException {
    spark
        .client()
        .runJava(
            (PROCESSOR + java)
                .replaceAll("(?<!\\w)\\$\\.", "org.apache.spark.sql.pipelines.autocdc."));
  }
}
