package org.hivemerge.benchmarks.spark;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.hivemerge.benchmarks.rig.Bench;
import org.hivemerge.benchmarks.rig.Contender;
import org.hivemerge.benchmarks.rig.Partitioned;
import org.hivemerge.benchmarks.rig.Race;
import org.hivemerge.benchmarks.rig.Workload;
import org.hivemerge.benchmarks.tables.Columns;

/** Spark SQL's writes to transactional tables, against its other ways to do the same. */
record WriteRaces(SparkSide spark, Workload workload, int runs) {
  private static final String PLAIN = "plain ORC";
  private static final String ICEBERG = "Iceberg";
  private static final String OVERWRITE = "INSERT OVERWRITE";

  /** Both tables have the compression that Hive gives a table by default. */
  void insert() throws IOException, SQLException {
    Columns columns = workload.columns();
    String rows = "SELECT * FROM " + spark.plainView(workload.increment());
    String plain = "spark_catalog.default.plain_inserts";
    spark.run(
        "CREATE TABLE %s USING orc OPTIONS (compression 'zlib') AS %s LIMIT 0"
            .formatted(plain, rows));
    String target =
        spark
            .bench()
            .acidTable(workload.name("inserts"), "(" + columns.definitions() + ")", () -> {});
    race(
        "An insert of the increment",
        List.of(
            new Contender(
                PLAIN,
                () -> spark.run("TRUNCATE TABLE " + plain),
                () -> spark.run("INSERT INTO " + plain + " " + rows),
                spark.digest(columns.names(), plain)),
            onTable(
                "transactional", target, () -> spark.run("INSERT INTO " + target + " " + rows))));
  }

  void merge() throws IOException, SQLException {
    String target = spark.transactionalCopy(workload, "copy");
    String source = workload.increment();
    String view = spark.plainView(source);
    race(
        "MERGE of the increment",
        List.of(
            iceberg(view),
            onTable("transactional", target, () -> spark.run(merge(target, view))),
            onTable("the same in Hive", target, () -> spark.bench().run(merge(target, source)))));
  }

  /** The statements are told which partitions change, and get the new rows' hashes ready-made. */
  void partitions() throws IOException, SQLException {
    Bench bench = spark.bench();
    Partitioned tables = Partitioned.large(bench, workload.scale());
    String target = tables.target();
    String source = tables.fewChanges();
    String hashed =
        spark.plainView(
            bench.plainTable(
                tables.name("hashed"),
                tables.columns().definitions() + ", row_hash BIGINT, part INT",
                tables.hashed(source)));
    String overwrite =
        """
        INSERT OVERWRITE %1$s
        SELECT t.* FROM %1$s t LEFT ANTI JOIN %2$s s ON s.id = t.id WHERE t.%3$s
        UNION ALL SELECT * FROM %2$s"""
            .formatted(target, hashed, Partitioned.TOUCHED);
    String merge =
        "MERGE INTO %s t USING %s s ON t.id = s.id AND t.%s WHEN MATCHED THEN UPDATE SET *"
            .formatted(target, hashed, Partitioned.TOUCHED);
    spark.run("SET spark.sql.sources.partitionOverwriteMode=dynamic");
    String digest = tables.digest(Partitioned.TOUCHED);
    List<Contender> contenders =
        List.of(
            Contender.of(bench, OVERWRITE, target, () -> spark.run(overwrite), digest),
            Contender.of(bench, "MERGE", target, () -> spark.run(merge), digest),
            ours(SparkMerge.NAME, tables, false),
            ours("hive-merge, fixed", tables, true));
    race(tables.titleOfFewChanges() + ", in Spark", contenders);
  }

  private Contender ours(String name, Partitioned tables, boolean hasFixedPartitions)
      throws IOException, SQLException {
    Bench bench = spark.bench();
    Map<String, String> options =
        Map.of("key", "id", "scd", "1", "fixed_partitions", Boolean.toString(hasFixedPartitions));
    return new SparkMerge(spark.client())
        .on(
            bench,
            tables.fewChanges(),
            tables.target(),
            options,
            tables.digest(Partitioned.TOUCHED))
        .named(name);
  }

  /** A merge-on-read ORC table, which reads vectors and writes without a shuffle of its own. */
  private Contender iceberg(String source) throws IOException, SQLException {
    String table = "ice.default." + workload.name("copy");
    spark.run(
        """
        CREATE TABLE IF NOT EXISTS %s USING iceberg TBLPROPERTIES (
          'format-version'='2', 'write.format.default'='orc', 'write.merge.mode'='merge-on-read',
          'write.merge.distribution-mode'='none', 'read.orc.vectorization.enabled'='true')
        AS SELECT * FROM %s"""
            .formatted(table, spark.plainView(workload.initial())));
    String first =
        spark
            .run("SELECT snapshot_id FROM " + table + ".snapshots WHERE parent_id IS NULL")
            .get(0)
            .get(0);
    // Not by CALL, because Iceberg's extensions fail a MERGE into any other kind of table.
    String reset =
        """
        org.apache.iceberg.spark.Spark3Util.loadIcebergTable(spark, "%s")
            .manageSnapshots().setCurrentSnapshot(%sL).commit();"""
            .formatted(table, first);
    return new Contender(
        ICEBERG,
        () -> spark.client().runJava(reset),
        () -> spark.run(merge(table, source)),
        spark.digest(workload.columns().names(), table));
  }

  private String merge(String target, String source) {
    Columns columns = workload.columns();
    return """
        MERGE INTO %s t USING %s s ON t.id = s.id
        WHEN MATCHED AND t.c1 <> s.c1 THEN UPDATE SET %s
        WHEN NOT MATCHED THEN INSERT (%s) VALUES (s.id, %s)"""
        .formatted(target, source, columns.each("@ = s.@"), columns.names(), columns.each("s.@"));
  }

  private Contender onTable(String name, String target, Bench.Work work) {
    return new Contender(
        name,
        () -> spark.bench().reset(target),
        work,
        spark.digest(workload.columns().names(), target));
  }

  /** The first contender is the reference. */
  private void race(String title, List<Contender> contenders) throws IOException, SQLException {
    Race.warmUp(spark.bench(), contenders);
    Race race = new Race(spark.bench(), title);
    race.run(runs, contenders);
    race.report(contenders.get(0).name());
  }
}
