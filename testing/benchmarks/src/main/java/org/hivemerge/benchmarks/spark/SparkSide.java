package org.hivemerge.benchmarks.spark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.hivemerge.benchmarks.rig.Bench;
import org.hivemerge.benchmarks.rig.Contender;
import org.hivemerge.benchmarks.rig.Workload;
import org.hivemerge.sandbox.spark.SparkClient;

/** A session of Spark beside the bench's session of Hive, in the same database. */
record SparkSide(Bench bench, SparkClient client) {
  static SparkSide of(Bench bench, SparkClient client) throws SQLException {
    client.run("USE acid.default");
    return new SparkSide(bench, client);
  }

  List<List<String>> run(String sql) throws SQLException {
    return client.run(sql);
  }

  /** A view that reads one of the bench's plain tables by its path. */
  String plainView(String table) throws SQLException {
    run(
        "CREATE OR REPLACE TEMPORARY VIEW plain_%s USING orc OPTIONS (path '%s')"
            .formatted(table, bench.checkpoint(table).folder().toUri()));
    return "plain_" + table;
  }

  /** A view of a plain table's rows as Spark writes them in Parquet. The folder keeps the files. */
  String inParquet(Workload workload, String table) throws SQLException {
    Path files = bench.folder().resolve("parquet").resolve(table);
    if (!Files.exists(files.resolve("_SUCCESS"))) {
      run(
          "INSERT OVERWRITE DIRECTORY '%s' USING parquet SELECT %s FROM %s"
              .formatted(files.toUri(), workload.columns().inSpark(), plainView(table)));
    }
    run(
        "CREATE OR REPLACE TEMPORARY VIEW parquet_%s USING parquet OPTIONS (path '%s')"
            .formatted(table, files.toUri()));
    return "parquet_" + table;
  }

  /** Merges a query's rows as type 2. */
  void mergeHistory(String query, String target, String day) throws SQLException {
    client.runJava(
        """
        spark.sql("%s").write().format("hive-merge").option("target", "%s").option("key", "id")
            .option("scd", "2").option("as_of", "%s").mode("append").save();"""
            .formatted(query, target, day));
  }

  /** The number of rows and a checksum of these values, for tables that Hive cannot read too. */
  Contender.Digest digest(String values, String table) {
    return () ->
        run("SELECT count(*), sum(xxhash64(%s) %% 4294967296) FROM %s".formatted(values, table));
  }

  /** Hive writes it, as it does the plain tables, so that the files differ only in the row ids. */
  String transactionalCopy(Workload workload, String role, String... changes)
      throws IOException, SQLException {
    String name = workload.name(role);
    String initial = workload.initial();
    bench.acidTable(
        name,
        "(" + workload.columns().definitions() + ")",
        () -> {
          bench.run("INSERT INTO " + name + " SELECT * FROM " + initial);
          for (String change : changes) {
            run(change.replace("$table", name));
          }
        });
    bench.reset(name);
    return name;
  }
}
