package org.hivemerge.benchmarks;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** merge.hql against hand-written statements, on the recipe's load. */
record LoadRaces(
    Workload workload,
    int runs,
    List<Integer> types,
    boolean withOneMerge,
    Optional<SparkMerge> spark) {
  static final String OURS = "merge.hql";

  void increment() throws IOException, SQLException {
    race("Increment", workload.increment());
  }

  /** Gives the plans that a batch of 100 million rows would get. */
  void withoutMapJoins() throws IOException, SQLException {
    String source = workload.increment();
    workload
        .bench()
        .with(
            "hive.auto.convert.join.noconditionaltask.size",
            "100000",
            () -> race("Increment, too large for map joins", source));
  }

  void wholeTable() throws IOException, SQLException {
    race("Whole table", workload.wholeTable());
  }

  /** Merges the increment twice, and fails if the second merge touches the target's files. */
  void unchanged() throws IOException, SQLException {
    for (int scd : types) {
      Contender first = workload.mergeScript("first run", workload.increment(), scd);
      TableCheckpoint target = workload.bench().checkpoint(first.target());
      Race race = new Race(workload.bench(), "The increment again, type " + scd);
      for (int run = 0; run < runs; run++) {
        race.time(first);
        List<String> files = target.files();
        race.time("again", first.work());
        if (!target.files().equals(files)) {
          throw new IllegalStateException("The second merge wrote to " + first.target());
        }
      }
      race.report(first.name());
    }
  }

  private void race(String title, String source) throws IOException, SQLException {
    for (int scd : types) {
      HandWritten byHand = new HandWritten(workload, source, scd);
      List<Contender> contenders =
          new ArrayList<>(List.of(byHand.recipe(), workload.mergeScript(OURS, source, scd)));
      if (withOneMerge) {
        contenders.add(byHand.oneMerge());
      }
      if (spark.isPresent()) {
        contenders.add(spark.get().on(workload, source, scd));
      }
      Race race = new Race(workload.bench(), title + ", type " + scd);
      race.run(runs, contenders);
      race.report(OURS);
    }
  }
}
