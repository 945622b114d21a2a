package org.hivemerge.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.hivemerge.benchmarks.figures.Chart;
import org.hivemerge.benchmarks.rig.Bench;
import org.hivemerge.benchmarks.rig.Contender;
import org.hivemerge.benchmarks.rig.Race;
import org.hivemerge.benchmarks.rig.Workload;
import org.hivemerge.benchmarks.spark.SparkBenchmark;
import org.hivemerge.benchmarks.spark.SparkMerge;
import org.hivemerge.benchmarks.tables.Columns;
import org.hivemerge.benchmarks.tables.Feed;
import org.hivemerge.benchmarks.tables.Shape;
import org.hivemerge.sandbox.EmbeddedHive;
import org.hivemerge.sandbox.HiveSession;
import org.hivemerge.sandbox.Tuning;
import org.hivemerge.sandbox.spark.EmbeddedSpark;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command that runs the races which docs/reference/performance.md describes. */
@Command(
    name = "benchmarks/run",
    subcommands = {LedgerBenchmark.class, SparkBenchmark.class, Chart.class},
    description = "Times merge.hql against hand-written statements, in turns on one warm server.",
    footer = "benchmarks/run jmh times the hash functions alone, and takes JMH's options.")
public final class BenchmarkCommand implements Callable<Integer> {
  /** What can be measured. */
  enum Scenario {
    INCREMENT,
    TRANSACTIONAL,
    SMALL,
    CASTS,
    SEQUENCE,
    NO_MAP_JOINS,
    WHOLE_TABLE,
    UNCHANGED,
    PARTITIONS,
    MANY_PARTITIONS,
    GROWTH,
    WIDTH,
    HASHES,
    EXTRACTS,
    RESTATE;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  private final Path home = Path.of(System.getProperty("project.home", ".")).toAbsolutePath();

  private Optional<SparkMerge> inSpark = Optional.empty();

  @Parameters(
      paramLabel = "SCENARIO",
      description = "Any of ${COMPLETION-CANDIDATES}. Default: increment.")
  List<Scenario> scenarios = List.of(Scenario.INCREMENT);

  @Option(names = "--all", description = "Run all scenarios.")
  boolean all;

  @Option(names = "--scale", description = "1, the default, is a target of 1.3 million rows.")
  double scale = 1;

  @Option(
      names = "--shape",
      description = "The kind of data: ${COMPLETION-CANDIDATES}. Default: wide.")
  Shape shape = Shape.WIDE;

  @Option(
      names = "--runs",
      description = "Timed runs of each contender. Default: 3, and 1 for extracts.")
  @Nullable Integer givenRuns;

  @Option(names = "--scd", split = ",", description = "The types to run. Default: 2,1.")
  List<Integer> types = List.of(2, 1);

  @Option(names = "--recipe-only", description = "Leave out the hand-written MERGE.")
  boolean recipeOnly;

  @Option(
      names = "--spark",
      description = "Let the merge in Spark run in the increment, the whole table and restate too.")
  boolean withSpark;

  @Option(
      names = "--quick-server",
      description =
          "Use the tests' server, which starts tasks sooner, runs long ones slower, and counts no reads.")
  boolean quickServer;

  @Option(names = "--folder", description = "Keep the generated tables here, for the next time.")
  @Nullable Path folder;

  @Option(names = "--help", usageHelp = true, description = "Show this help.")
  boolean help;

  public static void main(String[] args) {
    System.exit(new CommandLine(new BenchmarkCommand()).execute(args));
  }

  @Override
  public Integer call() throws IOException, InterruptedException, SQLException {
    if (scale <= 0 || (givenRuns != null && givenRuns < 1) || !List.of(1, 2).containsAll(types)) {
      System.err.println("--scale and --runs must be above 0, and --scd takes 1 and 2.");
      return CommandLine.ExitCode.USAGE;
    }
    Tuning tuning = quickServer ? Tuning.SMALL_DATA : Tuning.MEASUREMENT;
    try (EmbeddedHive hive = EmbeddedHive.startToMeasure(folder, home, tuning, false);
        HiveSession session = hive.connect("benchmark");
        EmbeddedSpark spark = withSpark ? SparkMerge.start(hive, home) : null) {
      inSpark = Optional.ofNullable(spark).map(started -> new SparkMerge(started.connect()));
      Bench bench = new Bench(hive, session, home);
      List<Scenario> chosen = all ? List.of(Scenario.values()) : scenarios;
      // These two have narrow rows, and a warm-up of their own.
      if (!quickServer && !List.of(Scenario.EXTRACTS, Scenario.RESTATE).containsAll(chosen)) {
        warmUp(new Workload(bench, scale / 10, new Columns(shape)));
      }
      for (Scenario scenario : chosen) {
        work(scenario, new Workload(bench, scale, new Columns(shape))).run();
      }
      return 0;
    }
  }

  /** Has the JVM compile what all contenders run, on a tenth of the rows. */
  private void warmUp(Workload small) throws IOException, SQLException {
    List<Contender> contenders = new ArrayList<>();
    for (int scd : types) {
      contenders.add(new HandWritten(small, small.increment(), scd).recipe());
      contenders.add(small.mergeScript(LoadRaces.OURS, small.increment(), scd));
      if (inSpark.isPresent()) {
        contenders.add(inSpark.get().on(small, Feed.of(small.increment()), scd));
      }
    }
    Race.warmUp(small.bench(), contenders);
  }

  private Bench.Work work(Scenario scenario, Workload workload) {
    int runs = Objects.requireNonNullElse(givenRuns, scenario == Scenario.EXTRACTS ? 1 : 3);
    LoadRaces loads = new LoadRaces(workload, runs, types, !recipeOnly, inSpark);
    PartitionRaces partitions = new PartitionRaces(workload.bench(), scale, runs);
    ScalingRaces scaling = new ScalingRaces(workload, runs, types);
    return switch (scenario) {
      case INCREMENT -> loads::increment;
      case TRANSACTIONAL -> loads::fromTransactional;
      case SMALL -> loads::small;
      case CASTS -> loads::withCasts;
      case SEQUENCE -> loads::withSequence;
      case NO_MAP_JOINS -> loads::withoutMapJoins;
      case WHOLE_TABLE -> loads::wholeTable;
      case UNCHANGED -> loads::unchanged;
      case PARTITIONS -> partitions::fewChanged;
      case MANY_PARTITIONS -> partitions::many;
      case GROWTH -> scaling::growth;
      case WIDTH -> scaling::width;
      case HASHES -> scaling::hashes;
      case EXTRACTS -> new ExtractsRace(workload.bench(), scale, runs)::run;
      case RESTATE -> new RestateRace(workload.bench(), scale, runs, inSpark)::run;
    };
  }
}
