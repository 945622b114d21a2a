package org.hivemerge.cli.demo;

import java.io.PrintStream;
import java.sql.SQLException;
import java.util.List;
import org.hivemerge.sandbox.HiveSession;
import org.hivemerge.sandbox.spark.SparkClient;

/** Merges changes into a table of Hive's from Spark, and has Hive read the result. */
public final class SparkDemo {
  private static final String ROW = "  %-2s  %-6s  %-7s  %s%n";

  private final HiveSession hive;
  private final SparkClient spark;
  private final PrintStream out;

  public SparkDemo(HiveSession hive, SparkClient spark, PrintStream out) {
    this.hive = hive;
    this.spark = spark;
    this.out = out;
  }

  public void run() throws SQLException {
    hive.run("CREATE DATABASE rides");
    hive.run(
        shown(
            "Hive creates and fills a transactional table:",
            "CREATE TABLE rides.driver (id INT, name STRING, city STRING, ratings DOUBLE)",
            "STORED AS ORC TBLPROPERTIES ('transactional'='true')"));
    hive.run(
        "INSERT INTO rides.driver VALUES"
            + " (1, 'Amara', 'Lagos', 4.6), (2, 'Bo', 'closed', 3.9), (3, 'Chen', 'Taipei', 4.8)");
    print(spark.run(shown("Spark reads it:", "SELECT * FROM acid.rides.driver ORDER BY id")));

    spark.run(
        "CREATE TEMPORARY VIEW updates (id, name, city, ratings) AS VALUES"
            + " (1, 'Amara', 'Abuja', 4.7), (2, 'Bo', 'Oslo', 3.9), (4, 'Dara', 'Lima', 5.0)");
    print(spark.run(shown("Spark has a view of changes:", "SELECT * FROM updates")));
    spark.run(
        shown(
            "Spark merges them, in one of Hive's transactions:",
            "MERGE INTO acid.rides.driver t USING updates s ON t.id = s.id",
            "WHEN MATCHED AND t.city = 'closed' THEN DELETE",
            "WHEN MATCHED THEN UPDATE SET t.city = s.city, t.ratings = s.ratings",
            "WHEN NOT MATCHED THEN INSERT *"));
    print(hive.run(shown("Hive reads the result:", "SELECT * FROM rides.driver ORDER BY id")));
    out.println();
    out.println("Amara has moved, Bo is deleted, Chen is untouched and Dara is new.");
  }

  private String shown(String heading, String... lines) {
    out.println();
    out.println(heading);
    out.println("  " + String.join(System.lineSeparator() + "  ", lines));
    return String.join("\n", lines);
  }

  private void print(List<List<String>> rows) {
    out.println();
    out.printf(ROW, "id", "name", "city", "ratings");
    rows.forEach(row -> out.printf(ROW, row.toArray()));
  }
}
