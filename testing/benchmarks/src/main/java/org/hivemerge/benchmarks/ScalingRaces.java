package org.hivemerge.benchmarks;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import org.hivemerge.benchmarks.figures.Cost;
import org.hivemerge.benchmarks.rig.Contender;
import org.hivemerge.benchmarks.rig.Race;
import org.hivemerge.benchmarks.rig.Workload;
import org.hivemerge.benchmarks.tables.Columns;

/** How the costs of merge.hql and of its hash depend on rows and columns. */
record ScalingRaces(Workload workload, int runs, List<Integer> types) {
  /** The increment at a tenth of the scale, and in full. */
  void growth() throws IOException, SQLException {
    Workload small = workload.tenth();
    for (int scd : types) {
      Race race =
          compare(
              "Ten times the rows, type " + scd,
              small.mergeScript("a tenth", small.increment(), scd),
              workload.mergeScript("all", workload.increment(), scd));
      race.report("a tenth");
    }
  }

  /** One batch into two targets, of which the larger has only further keys that the batch lacks. */
  void width() throws IOException, SQLException {
    for (int width : List.of(10, workload.columns().width())) {
      Workload large = new Workload(workload.bench(), workload.scale(), new Columns(width));
      Workload small = large.tenth();
      String batch = small.increment();
      Race race =
          compare(
              "One batch into two targets of " + width + " columns, type 2",
              small.mergeScript("small target", batch, 2),
              large.mergeScript("large target", batch, 2));
      race.report("small target");
      double extra =
          race.samples("large target", Cost::shuffled).median()
              - race.samples("small target", Cost::shuffled).median();
      System.out.printf(
          Locale.ROOT,
          "Bytes shuffled for each further row of the target: %.2f%n",
          extra / (large.targetRows() - small.targetRows()));
    }
  }

  /** A scan of the initial rows that hashes all their columns. */
  void hashes() throws IOException, SQLException {
    String table = workload.initial();
    Race race = new Race(workload.bench(), "Hashing " + workload.targetRows() + " rows in a query");
    for (int run = 0; run < runs; run++) {
      for (String hash : List.of("hash(*)", "row_hash(*)", "merge_vectorized(row_hash(*))")) {
        String query = "SELECT max(h) FROM (SELECT " + hash + " AS h FROM " + table + ") hashed";
        race.time(hash.substring(0, hash.indexOf('(')), () -> workload.bench().run(query));
      }
    }
    race.report("hash");
  }

  private Race compare(String title, Contender first, Contender second)
      throws IOException, SQLException {
    Race race = new Race(workload.bench(), title);
    race.runUnchecked(runs, List.of(first, second));
    return race;
  }
}
