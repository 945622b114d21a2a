package org.hivemerge.benchmarks;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.hivemerge.benchmarks.tables.Columns;

/** Type 1 merges into partitioned targets. The key is id alone, so it could be in any partition. */
record PartitionRaces(Bench bench, double scale, int runs) {
  /** Each statement that fills a target keeps this many ORC writers open. */
  private static final int PARTITIONS_AT_ONCE = 10;

  /**
   * Changes 1% of the rows, in 5% of 200 partitions, by merge.hql and by rewriting those
   * partitions.
   */
  void fewChanged() throws IOException, SQLException {
    Layout layout =
        new Layout(new Columns(100), 200, 5 * (int) Math.max(1, Math.round(24_000 * scale)));
    String target = target(layout, PARTITIONS_AT_ONCE);
    String source = changes(layout, 10);
    Columns columns = layout.columns();
    String touched = "part IN (0, 20, 40, 60, 80, 100, 120, 140, 160, 180)";
    String overwrite =
        """
        INSERT OVERWRITE TABLE %1$s PARTITION (part)
        SELECT t.* FROM %1$s t WHERE t.%3$s AND NOT EXISTS (SELECT 1 FROM %2$s s WHERE s.id = t.id)"""
            .formatted(target, source, touched);
    String changed =
        "SELECT %s, row_hash(part, %1$s), part FROM %s".formatted(columns.names(), source);
    // Hive refuses to overwrite from a UNION ALL without its sort, so this takes two transactions.
    Bench.Work twoSteps =
        () -> {
          bench.run(overwrite);
          bench.run("INSERT INTO " + target + " " + changed);
        };
    String digest =
        Contender.digestOf("row_hash, part, " + columns.names(), target + " WHERE " + touched);
    Race race =
        new Race(bench, "1% of " + layout.rows() + " rows changed, in 10 of 200 partitions");
    race.run(
        runs,
        List.of(
            new Contender(
                "INSERT OVERWRITE",
                target,
                () -> bench.run(overwrite + "\nUNION ALL\n" + changed),
                digest),
            new Contender("two steps, unsorted", target, () -> unsorted(twoSteps), digest),
            new Contender(LoadRaces.OURS, target, () -> bench.merge(target, source, 1), digest)));
    race.report("INSERT OVERWRITE");
  }

  /**
   * Merges one small batch into 100 partitions and into 10,000, with fixed_partitions and without.
   */
  void many() throws IOException, SQLException {
    int partitions = 10 * (int) Math.max(1, Math.round(1_000 * scale));
    Race race = new Race(bench, "100 rows into " + partitions + " partitions");
    String reference = "100 partitions";
    List<Contender> contenders =
        List.of(
            intoFive(reference, Math.min(100, partitions), false),
            intoFive("100, fixed", Math.min(100, partitions), true),
            intoFive("all", partitions, false),
            intoFive("all, fixed", partitions, true));
    for (int run = 0; run < runs; run++) {
      for (Contender contender : contenders) {
        race.time(contender);
        if (run == 0) {
          // Like the merge, this query would overflow Derby's stack with a lock on each partition.
          bench.with(
              "hive.locks.max.partitions",
              "200",
              () -> race.requireAgreement(contender.name(), contender.digest()));
        }
      }
    }
    race.report(reference);
  }

  /** Changes 20 rows in each of the first five partitions. */
  private Contender intoFive(String name, int partitions, boolean areFixed)
      throws IOException, SQLException {
    Layout layout = new Layout(new Columns(10), partitions, 100);
    String target = target(layout, 100);
    String source = changes(new Layout(layout.columns(), 5, 100), 5);
    Map<String, String> options =
        Map.of(
            "target",
            target,
            "source",
            source,
            "key",
            "id",
            "scd",
            "1",
            "fixed_partitions",
            Boolean.toString(areFixed));
    return new Contender(
        name,
        target,
        () -> bench.merge(options),
        Contender.digestOf(
            "row_hash, part, " + layout.columns().names(), target + " WHERE part < 10"));
  }

  /** Every partition has the same values, and a range of keys of its own. */
  private record Layout(Columns columns, int partitions, int rowsEach) {
    long rows() {
      return (long) partitions * rowsEach;
    }

    String name(String role) {
      return "%s_%d_times_%d_by_%d".formatted(role, partitions, rowsEach, columns.width());
    }

    /** Repeats a table's rows for each partition n. */
    String repeat(String table, String partitionNumbers) {
      return "SELECT id + CAST(n AS BIGINT) * %d AS id, %s, CAST(n AS INT) AS part FROM %s CROSS JOIN (%s) partition_numbers"
          .formatted(rowsEach, columns.each("@"), table, partitionNumbers);
    }
  }

  private String target(Layout layout, int partitionsAtOnce) throws IOException, SQLException {
    Columns columns = layout.columns();
    String one =
        onePartition(
            layout,
            "one",
            "SELECT n AS id, 0 AS revision FROM " + Columns.numbers(layout.rowsEach(), 1));
    String name = layout.name("partitioned");
    Bench.Work fill =
        () -> {
          for (int first = 0; first < layout.partitions(); first += partitionsAtOnce) {
            int count = Math.min(partitionsAtOnce, layout.partitions() - first);
            String rows =
                layout.repeat(
                    one, "SELECT n + " + first + " AS n FROM " + Columns.numbers(count, 1));
            bench.run(
                "INSERT INTO %s SELECT %s, row_hash(part, %2$s), part FROM (%s) repeated"
                    .formatted(name, columns.names(), rows));
          }
        };
    return bench.acidTable(
        name,
        "(" + columns.definitions() + ", row_hash BIGINT) PARTITIONED BY (part INT)",
        () -> unsorted(fill));
  }

  /** Writes all partitions at once, instead of shuffling the rows to write one at a time. */
  private void unsorted(Bench.Work write) throws IOException, SQLException {
    bench.with("hive.optimize.sort.dynamic.partition.threshold", "-1", write);
  }

  /** Every fifth row of some evenly spaced partitions. */
  private String changes(Layout layout, int partitions) throws IOException, SQLException {
    String fifth =
        onePartition(
            layout,
            "fifth",
            "SELECT 5 * n AS id, 1 AS revision FROM " + Columns.numbers(layout.rowsEach() / 5, 1));
    String numbers =
        "SELECT n * "
            + layout.partitions() / partitions
            + " AS n FROM "
            + Columns.numbers(partitions, 1);
    return bench.plainTable(
        layout.name("changes"),
        layout.columns().definitions() + ", part INT",
        layout.repeat(fifth, numbers));
  }

  private String onePartition(Layout layout, String role, String keys)
      throws IOException, SQLException {
    return bench.plainTable(
        layout.name(role), layout.columns().definitions(), layout.columns().rows(keys));
  }
}
