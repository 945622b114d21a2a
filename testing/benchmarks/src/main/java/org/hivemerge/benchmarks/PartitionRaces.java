package org.hivemerge.benchmarks;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.hivemerge.benchmarks.rig.Bench;
import org.hivemerge.benchmarks.rig.Contender;
import org.hivemerge.benchmarks.rig.Partitioned;
import org.hivemerge.benchmarks.rig.Race;

/** Type 1 merges into partitioned targets. The key is id alone, so it could be in any partition. */
record PartitionRaces(Bench bench, double scale, int runs) {
  private static final String OVERWRITE = "INSERT OVERWRITE";
  private static final int WARM_UPS = 4;

  /**
   * Changes 1% of the rows, in 5% of 200 partitions, by merge.hql and by rewriting those
   * partitions.
   */
  void fewChanged() throws IOException, SQLException {
    Partitioned tables = Partitioned.large(bench, scale);
    String target = tables.target();
    String source = tables.fewChanges();
    String overwrite =
        """
        INSERT OVERWRITE TABLE %1$s PARTITION (part)
        SELECT t.* FROM %1$s t WHERE t.%3$s AND NOT EXISTS (SELECT 1 FROM %2$s s WHERE s.id = t.id)"""
            .formatted(target, source, Partitioned.TOUCHED);
    String changed = tables.hashed(source);
    // Hive refuses to overwrite from a UNION ALL without its sort, so this takes two transactions.
    Bench.Work twoSteps =
        () -> {
          bench.run(overwrite);
          bench.run("INSERT INTO " + target + " " + changed);
        };
    String digest = tables.digest(Partitioned.TOUCHED);
    Race race = new Race(bench, tables.titleOfFewChanges());
    race.run(
        runs,
        List.of(
            Contender.of(
                bench,
                OVERWRITE,
                target,
                () -> bench.run(overwrite + "\nUNION ALL\n" + changed),
                digest),
            Contender.of(
                bench, "two steps, unsorted", target, () -> bench.unsorted(twoSteps), digest),
            merge(LoadRaces.OURS, target, source, false, digest),
            merge("merge.hql, fixed", target, source, true, digest)));
    race.report(OVERWRITE);
  }

  /**
   * Merges one small batch into 100 partitions and into 10,000, with fixed_partitions and without.
   */
  void many() throws IOException, SQLException {
    Partitioned all = Partitioned.many(bench, scale);
    String reference = "100 partitions";
    List<Contender> contenders =
        List.of(
            intoFive(reference, all.first(100), false),
            intoFive("100, fixed", all.first(100), true),
            intoFive("all", all, false),
            intoFive("all, fixed", all, true));
    for (int round = 0; round < WARM_UPS; round++) {
      Race.warmUp(bench, contenders.subList(0, 2));
    }
    Race race = new Race(bench, "100 rows into " + all.partitions() + " partitions");
    // Like the merge, the digest would overflow Derby's stack with a lock on each partition.
    bench.with("hive.locks.max.partitions", "200", () -> race.run(runs, contenders));
    race.report(reference);
  }

  /** Changes 20 rows in each of the first five partitions. */
  private Contender intoFive(String name, Partitioned tables, boolean areFixed)
      throws IOException, SQLException {
    String target = tables.target();
    String digest = tables.digest("part < 10");

    return merge(name, target, tables.first(5).changes(5), areFixed, digest);
  }

  private Contender merge(
      String name, String target, String source, boolean hasFixedPartitions, String digest) {
    Map<String, String> options =
        Map.ofEntries(
            Map.entry("target", target),
            Map.entry("source", source),
            Map.entry("key", "id"),
            Map.entry("scd", "1"),
            Map.entry("fixed_partitions", Boolean.toString(hasFixedPartitions)));
    return Contender.ofMerge(bench, name, options, () -> bench.merge(options), digest);
  }
}
