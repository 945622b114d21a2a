package org.hivemerge.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.hivemerge.embedded.EmbeddedHive;
import org.hivemerge.embedded.HiveRelease;
import org.hivemerge.embedded.HiveSession;
import org.hivemerge.embedded.Tuning;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times the contenders in turns on one warm server, and checks that they give the same table. */
@Command(
    name = "benchmarks/run",
    subcommands = LedgerBenchmark.class,
    description = "Times a type 2 increment with merge.hql and with the hand-written recipe.")
public final class Benchmark implements Callable<Integer> {
  private final Path home = Path.of(System.getProperty("project.home", ".")).toAbsolutePath();

  @Option(names = "--scale", description = "1, the default, is a target of 1.3 million rows.")
  double scale = 1;

  @Option(names = "--runs", description = "Timed runs of each, after one to warm up. Default: 3.")
  int runs = 3;

  @Option(names = "--no-map-joins", description = "Plan as for a batch too large to broadcast.")
  boolean noMapJoins;

  @Option(names = "--help", usageHelp = true, description = "Show this help.")
  boolean help;

  public static void main(String[] args) {
    System.exit(new CommandLine(new Benchmark()).execute(args));
  }

  @Override
  public Integer call() throws IOException, InterruptedException, SQLException {
    Workload workload = new Workload(scale);
    try (EmbeddedHive hive = EmbeddedHive.start(home, HiveRelease.HIVE4, Tuning.NONE, settings());
        HiveSession session = hive.connect("benchmark")) {
      session.install(home);
      System.out.println("Generating " + workload.targetRows() + " rows");
      generate(session, workload);
      Map<Contender, TableCheckpoint> checkpoints = new EnumMap<>(Contender.class);
      for (Contender contender : Contender.values()) {
        contender.createTarget(session, workload);
        Path folder = hive.folder().resolve("warehouse").resolve(contender.target());
        checkpoints.put(contender, new TableCheckpoint(folder));
      }

      Map<Contender, Times> seconds = new EnumMap<>(Contender.class);
      for (int run = 0; run <= Math.max(runs, 1); run++) {
        for (Map.Entry<Contender, TableCheckpoint> turn : checkpoints.entrySet()) {
          turn.getValue().restore();
          long start = System.nanoTime();
          turn.getKey().load(session, home, workload);
          double taken = (System.nanoTime() - start) / 1e9;
          print("%-8s %-10s %6.1f s", run == 0 ? "warm-up" : "run " + run, turn.getKey(), taken);
          if (run > 0) {
            seconds.computeIfAbsent(turn.getKey(), unused -> new Times()).add(taken);
          }
        }
      }
      return sameTables(session, workload) ? report(seconds) : 1;
    }
  }

  private Map<String, String> settings() {
    return Map.of(
        "hive.stats.column.autogather",
        "false",
        "hive.auto.convert.join.noconditionaltask.size",
        noMapJoins ? "100000" : "10000000");
  }

  private static void generate(HiveSession session, Workload workload) throws SQLException {
    for (Map.Entry<String, String> table :
        Map.of("initial", workload.initialRows(), "stg", workload.increment()).entrySet()) {
      session.run(
          "CREATE TABLE %s (%s) STORED AS ORC"
              .formatted(table.getKey(), workload.columnDefinitions()));
      session.run("INSERT INTO " + table.getKey() + " " + table.getValue());
    }
  }

  private static boolean sameTables(HiveSession session, Workload workload) throws SQLException {
    Set<List<String>> digests = new HashSet<>();
    for (Contender contender : Contender.values()) {
      digests.add(contender.digest(session, workload));
    }
    print(digests.size() == 1 ? "The tables agree: %s" : "The tables DIFFER: %s", digests);
    return digests.size() == 1;
  }

  private static int report(Map<Contender, Times> seconds) {
    seconds.forEach(
        (contender, times) -> print("%-10s %s", contender, times.medianAndRange("%.1f")));
    return 0;
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static void print(String format, Object... values) {
    System.out.println(String.format(Locale.ROOT, format, values));
  }
}
