package org.hivemerge.cli.demo;

import java.io.PrintStream;
import java.sql.SQLException;
import java.util.List;
import org.hivemerge.sandbox.spark.SparkClient;

/** Keeps a history in an Iceberg table, from Spark alone. */
public final class IcebergDemo {
  private static final String ROW = "  %-2s  %-7s  %-10s  %s%n";

  private final SparkClient spark;
  private final PrintStream out;

  public IcebergDemo(SparkClient spark, PrintStream out) {
    this.spark = spark;
    this.out = out;
  }

  public void run() throws SQLException {
    stage(
        "Changes arrive, each with its day:",
        "(1, 'Oslo', DATE '2026-01-01'), (1, 'Oslo', DATE '2026-03-01'), (2, 'Lima', DATE '2026-01-01')");
    show(
        "init makes a type 2 table for them, and stores the options in it:",
        "CALL hive_merge.init(target => 'ice.dw.customer', source => 'changes', key => 'id', scd => 2, sequence => 'day', time_type => 'DATE', apply => true)");
    merge();
    stage("A change from February comes late:", "(1, 'Bergen', DATE '2026-02-01')");
    merge();
    out.println();
    out.println(
        "The table remembered that customer 1 was in Oslo on 1 March, so Bergen ends there.");
  }

  private void stage(String heading, String rows) throws SQLException {
    show(heading, "CREATE OR REPLACE TEMPORARY VIEW changes (id, city, day) AS VALUES " + rows);
  }

  private void merge() throws SQLException {
    show("The merge loads them:", "CALL hive_merge.merge(target => 'ice.dw.customer')");
    out.println();
    out.printf(ROW, "id", "city", "valid_from", "valid_to");
    for (List<String> row :
        spark.run(
            "SELECT id, city, valid_from, valid_to FROM ice.dw.customer ORDER BY id, valid_from")) {
      out.printf(ROW, row.toArray());
    }
  }

  private void show(String heading, String statement) throws SQLException {
    out.println();
    out.println(heading);
    out.println("  " + statement);
    spark.run(statement);
  }
}
