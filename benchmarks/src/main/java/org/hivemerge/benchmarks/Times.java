package org.hivemerge.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The durations of a few runs of one thing. */
final class Times {
  private final List<Double> seconds = new ArrayList<>();

  void add(double taken) {
    seconds.add(taken);
  }

  /** Takes a format for one number of seconds. */
  String medianAndRange(String format) {
    List<Double> sorted = seconds.stream().sorted().toList();
    double median = (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    return String.format(
        Locale.ROOT,
        "median @ s, from @ to @".replace("@", format),
        median,
        sorted.get(0),
        sorted.get(sorted.size() - 1));
  }
}
