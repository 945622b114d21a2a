package org.hivemerge.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.hivemerge.benchmarks.figures.Samples;
import org.hivemerge.sandbox.EmbeddedHive;
import org.hivemerge.sandbox.HiveRelease;
import org.hivemerge.sandbox.HiveSession;
import org.hivemerge.sandbox.Tuning;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times the look-ups of one run in turns, in a ledger with that run alone and in a full one. */
@Command(name = "ledger", description = "Times the look-up of a step among many.")
final class LedgerBenchmark implements Callable<Integer> {
  private static final int STEPS_PER_RUN = 10;
  private static final int WARM_UP = 10;
  private static final int TIMED = 30;
  private static final List<String> LEDGERS = List.of("small", "large");
  private static final String STEP = "CREATE TABLE loaded (id INT)";

  private final Path home = Path.of(System.getProperty("project.home", ".")).toAbsolutePath();

  @Option(
      names = "--steps",
      description = "Steps of other runs in the large ledger. Default: 100000.")
  int steps = 100_000;

  @Override
  public Integer call() throws IOException, InterruptedException, SQLException {
    try (EmbeddedHive hive =
            EmbeddedHive.start(home, HiveRelease.HIVE4, Tuning.SMALL_DATA, Map.of());
        HiveSession session = hive.connect("benchmark")) {
      session.install(home);
      for (String ledger : LEDGERS) {
        session.run("CREATE DATABASE " + ledger);
      }

      Map<String, List<Double>> times = new TreeMap<>();
      for (int round = -WARM_UP; round < TIMED; round++) {
        for (String ledger : LEDGERS) {
          open(session, hive, ledger);
          session.runScript(home.resolve("scripts/resumable.hql"));
          if (round == -WARM_UP) {
            session.run(STEP);
            if (ledger.equals("large")) {
              fill(hive.folder().resolve(ledger));
            }
            continue;
          }
          double skip = timeOneRow(session, STEP);

          if (round >= 0) {
            times.computeIfAbsent("skip a step,  " + ledger, unused -> new ArrayList<>()).add(skip);
          }
        }
      }
      times.forEach(
          (what, taken) ->
              System.out.println(
                  what + " ledger, seconds: " + new Samples(taken).medianAndRange("%.3f")));
      return 0;
    }
  }

  private static void open(HiveSession session, EmbeddedHive hive, String ledger)
      throws SQLException {
    session.run("USE " + ledger);
    session.setVariables(
        "merge.", Map.of("run", "night", "ledger", hive.folder().resolve(ledger).toString()));
  }

  /**
   * Copies of a real record stand for the other runs' steps, which no look-up may read: it would
   * fail on them.
   */
  private void fill(Path ledger) throws IOException {
    byte[] record;
    try (Stream<Path> files = Files.walk(ledger)) {
      record = Files.readAllBytes(files.filter(Files::isRegularFile).findFirst().orElseThrow());
    }
    for (int step = 0; step < steps; step++) {
      int run = step / STEPS_PER_RUN;
      Path folder =
          ledger.resolve("runs/%1$02x/%1$02x%2$030x/%3$032x".formatted(run % 256, run, step));
      Files.write(Files.createDirectories(folder).resolve("1.orc"), record);
    }
  }

  private static double timeOneRow(HiveSession session, String statement) throws SQLException {
    long start = System.nanoTime();
    List<List<String>> rows = session.run(statement);
    if (rows.size() != 1) {
      throw new IllegalStateException(statement + " gave " + rows);
    }
    return (System.nanoTime() - start) / 1e9;
  }
}
