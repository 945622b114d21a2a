package org.hivemerge.benchmarks.spark;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import org.hivemerge.benchmarks.rig.Bench;
import org.hivemerge.benchmarks.tables.FolderCopy;
import org.hivemerge.benchmarks.tables.TableCheckpoint;

/** A kind of table. Each marks deleted rows, and none rewrites files. */
enum Format {
  ACID("ACID", "acid", "TBLPROPERTIES ('no_auto_compaction'='true')"),
  ICEBERG(
      "Iceberg",
      "ice",
      "USING iceberg TBLPROPERTIES ('write.merge.mode'='merge-on-read', 'write.merge.distribution-mode'='none')"),
  DELTA(
      "Delta", "spark_catalog", "USING delta TBLPROPERTIES ('delta.enableDeletionVectors'='true')");

  private final String title;
  private final String catalog;
  private final String clauses;

  Format(String title, String catalog, String clauses) {
    this.title = title;
    this.catalog = catalog;
    this.clauses = clauses;
  }

  String table(String name) {
    return catalog + ".default." + name;
  }

  /** Makes an empty table, in place of any of that name. */
  void renew(SparkSide spark, String name, String columns) throws SQLException {
    spark.run("DROP TABLE IF EXISTS " + table(name) + (this == DELTA ? "" : " PURGE"));
    spark.run("CREATE TABLE %s (%s) %s".formatted(table(name), columns, clauses));
  }

  /** Returns the way back to the table as it is now. */
  Bench.Work remember(SparkSide spark, String name) throws IOException, SQLException {
    if (this == ACID) {
      TableCheckpoint files = spark.bench().checkpoint(name);
      files.save();
      return files::restore;
    }
    String location =
        spark.run("DESCRIBE EXTENDED " + table(name)).stream()
            .filter(line -> line.get(0).equals("Location"))
            .findFirst()
            .orElseThrow()
            .get(1);
    FolderCopy copy = FolderCopy.of(Path.of(location.replaceFirst("^file:", "")));
    return () -> {
      copy.restore();
      if (this == DELTA) {
        spark.client().runJava("org.apache.spark.sql.delta.DeltaLog.clearCache();");
      }
      spark.run("REFRESH TABLE " + table(name));
      // A job would find the table's log in memory.
      spark.run("SELECT * FROM " + table(name) + " LIMIT 1");
    };
  }

  @Override
  public String toString() {
    return title;
  }
}
