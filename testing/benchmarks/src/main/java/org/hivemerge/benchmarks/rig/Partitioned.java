package org.hivemerge.benchmarks.rig;

import java.io.IOException;
import java.sql.SQLException;
import org.hivemerge.benchmarks.tables.Columns;

/**
 * A partitioned target and its changes, each generated when it is first asked for. Every partition
 * has the same values, and a range of keys of its own.
 */
public record Partitioned(Bench bench, Columns columns, int partitions, int rowsEach) {
  /** The partitions that {@link #fewChanges} concerns. */
  public static final String TOUCHED = "part IN (0, 20, 40, 60, 80, 100, 120, 140, 160, 180)";

  /** Each statement that fills a target keeps ORC writers open for this many columns in all. */
  private static final int COLUMNS_AT_ONCE = 1000;

  /** At scale 1, it has 24 million rows in 200 partitions. */
  public static Partitioned large(Bench bench, double scale) {
    return new Partitioned(
        bench, new Columns(100), 200, 5 * (int) Math.max(1, Math.round(24_000 * scale)));
  }

  /** At scale 1, it has 10,000 partitions of 100 narrow rows. */
  public static Partitioned many(Bench bench, double scale) {
    return new Partitioned(
        bench, new Columns(10), 10 * (int) Math.max(1, Math.round(1_000 * scale)), 100);
  }

  /** The same with at most that many partitions. */
  public Partitioned first(int most) {
    return new Partitioned(bench, columns, Math.min(most, partitions), rowsEach);
  }

  public String titleOfFewChanges() {
    return "1% of " + (long) partitions * rowsEach + " rows changed, in 10 of 200 partitions";
  }

  public String target() throws IOException, SQLException {
    String one =
        onePartition("one", "SELECT n AS id, 0 AS revision FROM " + Columns.numbers(rowsEach, 1));
    String name = name("partitioned");
    int atOnce = COLUMNS_AT_ONCE / columns.width();
    Bench.Work fill =
        () -> {
          for (int first = 0; first < partitions; first += atOnce) {
            int count = Math.min(atOnce, partitions - first);
            String rows =
                repeat(one, "SELECT n + " + first + " AS n FROM " + Columns.numbers(count, 1));
            bench.run("INSERT INTO " + name + " " + hashed("(" + rows + ") repeated"));
          }
        };
    return bench.acidTable(
        name,
        "(" + columns.definitions() + ", row_hash BIGINT) PARTITIONED BY (part INT)",
        () -> bench.unsorted(fill));
  }

  /** A query that gives a source's rows the target's columns. */
  public String hashed(String source) {
    return "SELECT %s, row_hash(part, %1$s) AS row_hash, part FROM %s"
        .formatted(columns.names(), source);
  }

  public String fewChanges() throws IOException, SQLException {
    return changes(10);
  }

  /** Every fifth row of some evenly spaced partitions. */
  public String changes(int touched) throws IOException, SQLException {
    String fifth =
        onePartition(
            "fifth", "SELECT 5 * n AS id, 1 AS revision FROM " + Columns.numbers(rowsEach / 5, 1));
    String numbers =
        "SELECT n * " + partitions / touched + " AS n FROM " + Columns.numbers(touched, 1);
    return bench.plainTable(
        name("changes"), columns.definitions() + ", part INT", repeat(fifth, numbers));
  }

  public String digest(String condition) throws IOException, SQLException {
    return Contender.digestOf(
        "row_hash, part, " + columns.names(), target() + " WHERE " + condition);
  }

  public String name(String role) {
    return "%s_%d_times_%d_by_%d".formatted(role, partitions, rowsEach, columns.width());
  }

  /** Repeats a table's rows for each partition n. */
  private String repeat(String table, String partitionNumbers) {
    return "SELECT id + CAST(n AS BIGINT) * %d AS id, %s, CAST(n AS INT) AS part FROM %s CROSS JOIN (%s) partition_numbers"
        .formatted(rowsEach, columns.each("@"), table, partitionNumbers);
  }

  private String onePartition(String role, String keys) throws IOException, SQLException {
    return bench.plainTable(name(role), columns.definitions(), columns.rows(keys));
  }
}
