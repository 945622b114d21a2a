package org.hivemerge.benchmarks;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.hivemerge.benchmarks.rig.Contender;
import org.hivemerge.benchmarks.rig.Race;
import org.hivemerge.benchmarks.rig.Workload;
import org.hivemerge.benchmarks.spark.SparkMerge;
import org.hivemerge.benchmarks.tables.Feed;
import org.hivemerge.benchmarks.tables.TableCheckpoint;

/** merge.hql against hand-written statements, on the recipe's load. */
record LoadRaces(
    Workload workload,
    int runs,
    List<Integer> types,
    boolean withOneMerge,
    Optional<SparkMerge> spark) {
  static final String OURS = "merge.hql";

  /** A statement's compiling is done once in each run, so the JVM takes long to make it fast. */
  private static final int SMALL_WARM_UPS = 10;

  void increment() throws IOException, SQLException {
    race("Increment", workload.increment());
  }

  void fromTransactional() throws IOException, SQLException {
    new LoadRaces(workload, runs, types, withOneMerge, Optional.empty())
        .race("Increment from a transactional table", workload.transactionalIncrement());
  }

  /** Its sizes are fixed. Most of its time goes to starting statements and jobs. */
  void small() throws IOException, SQLException {
    Workload target = new Workload(workload.bench(), 0.0077, workload.columns());
    String source = new Workload(workload.bench(), 0.001, workload.columns()).increment();
    LoadRaces races = new LoadRaces(target, runs, types, withOneMerge, spark);
    for (int scd : types) {
      for (int round = 0; round < SMALL_WARM_UPS; round++) {
        Race.warmUp(workload.bench(), races.contenders(Feed.of(source), scd));
      }
    }
    races.race("100 rows into 10,000", source);
  }

  void withCasts() throws IOException, SQLException {
    String source = workload.incrementToCast();
    race(
        "Increment with casts",
        Feed.of(source)
            .readAs("(SELECT " + workload.columns().castBack() + " FROM " + source + ") given"));
  }

  /** The hand-written statements keep each key's last event, and do not look for late ones. */
  void withSequence() throws IOException, SQLException {
    String source = workload.incrementOfEvents();
    String latest =
        """
    (SELECT %s FROM (
      SELECT *, row_number() OVER (PARTITION BY id ORDER BY changed_on DESC) AS age FROM %s
    ) aged WHERE age = 1) latest"""
            .formatted(workload.columns().names(), source);
    race("Increment with a sequence", Feed.ofEvents(source).readAs(latest));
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
      TableCheckpoint target = workload.bench().checkpoint(workload.mergeTarget("type", scd));
      Race race = new Race(workload.bench(), "The increment again, type " + scd);
      for (int run = 0; run < runs; run++) {
        race.time(first);
        List<String> files = target.files();
        race.time("again", first.work());
        if (!target.files().equals(files)) {
          throw new IllegalStateException("The second merge wrote to " + target.folder());
        }
      }
      race.report(first.name());
    }
  }

  private void race(String title, String source) throws IOException, SQLException {
    race(title, Feed.of(source));
  }

  private void race(String title, Feed feed) throws IOException, SQLException {
    for (int scd : types) {
      List<Contender> contenders = contenders(feed, scd);
      Race race = new Race(workload.bench(), title + ", type " + scd);
      race.run(runs, contenders);
      race.report(OURS);
    }
  }

  private List<Contender> contenders(Feed feed, int scd) throws IOException, SQLException {
    HandWritten byHand = new HandWritten(workload, feed.rows(), scd);
    List<Contender> contenders =
        new ArrayList<>(List.of(byHand.recipe(), workload.mergeScript(OURS, feed, scd)));
    if (withOneMerge) {
      contenders.add(byHand.oneMerge());
    }
    if (spark.isPresent()) {
      contenders.add(spark.get().on(workload, feed, scd));
    }
    return contenders;
  }
}
