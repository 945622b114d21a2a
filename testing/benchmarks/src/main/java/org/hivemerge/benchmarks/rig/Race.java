package org.hivemerge.benchmarks.rig;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.hivemerge.benchmarks.figures.Cost;
import org.hivemerge.benchmarks.figures.Results;
import org.hivemerge.benchmarks.figures.Samples;

/** The costs of a few things that ran in turns, and the table that compares them. */
public final class Race {
  private final Bench bench;
  private final String title;
  private final Map<String, List<Cost>> costs = new LinkedHashMap<>();
  private final Set<List<List<String>>> digests = new HashSet<>();

  public Race(Bench bench, String title) {
    this.bench = bench;
    this.title = title;
    System.out.println("\n== " + title);
  }

  public void time(String name, Bench.Work work) throws IOException, SQLException {
    Cost cost = bench.measure(work);
    costs.computeIfAbsent(name, unused -> new ArrayList<>()).add(cost);
    List<String> jobs =
        cost.jobSeconds().stream().map(job -> String.format(Locale.ROOT, "%.1f", job)).toList();
    System.out.printf(
        Locale.ROOT,
        "  %-24s %6.1f s   jobs: %s%n",
        name,
        cost.seconds(),
        String.join(" + ", jobs));
  }

  public void time(Contender contender) throws IOException, SQLException {
    contender.reset().run();
    time(contender.name(), contender.work());
  }

  /** Has the JVM compile what the contenders run. */
  public static void warmUp(Bench bench, List<Contender> contenders)
      throws IOException, SQLException {
    new Race(bench, "Warming up").runUnchecked(1, contenders);
  }

  /** Times the contenders in turns, and fails unless their first runs give the same table. */
  public void run(int runs, List<Contender> contenders) throws IOException, SQLException {
    for (Contender contender : contenders) {
      time(contender);
      requireAgreement(contender);
    }
    runUnchecked(runs - 1, contenders);
  }

  /** The same for contenders whose tables differ. */
  public void runUnchecked(int runs, List<Contender> contenders) throws IOException, SQLException {
    for (int run = 0; run < runs; run++) {
      for (Contender contender : contenders) {
        time(contender);
      }
    }
  }

  private void requireAgreement(Contender contender) throws SQLException {
    digests.add(contender.digest().read());
    if (digests.size() > 1) {
      throw new IllegalStateException(contender.name() + " gave another table: " + digests);
    }
  }

  public Samples samples(String name, ToDoubleFunction<Cost> figure) {
    return new Samples(runsOf(name).stream().map(figure::applyAsDouble).toList());
  }

  /** Each ratio is between two runs of one round, which met the same load on the machine. */
  public void report(String reference) throws IOException {
    String row = "%-24s %-26s %-24s %12s %10s%n";
    System.out.printf(
        row, "median (range)", "seconds", "time / " + reference, "MB shuffled", "MB read");
    List<Cost> base = runsOf(reference);
    costs.forEach(
        (name, runs) -> {
          List<Double> ratios =
              IntStream.range(0, runs.size())
                  .mapToObj(run -> runs.get(run).seconds() / base.get(run).seconds())
                  .toList();
          System.out.printf(
              row,
              name,
              samples(name, Cost::seconds).medianAndRange("%.2f"),
              new Samples(ratios).medianAndRange("%.2f"),
              megabytes(samples(name, Cost::shuffled)),
              megabytes(samples(name, Cost::read)));
        });
    Map<String, Double> medians = new LinkedHashMap<>();
    costs.keySet().forEach(name -> medians.put(name, samples(name, Cost::seconds).median()));
    new Results(bench.folder()).put(title, medians);
    if (!digests.isEmpty()) {
      System.out.println(
          "The tables agree. Rows and checksum: " + digests.iterator().next().get(0));
    }
  }

  private List<Cost> runsOf(String name) {
    return costs.getOrDefault(name, List.of());
  }

  private static String megabytes(Samples bytes) {
    return String.format(Locale.ROOT, "%.1f", bytes.median() / 1e6);
  }
}
