package org.hivemerge.benchmarks.figures;

import java.util.List;
import java.util.Locale;

/** A few measurements of one thing. */
public record Samples(List<Double> values) {
  public Samples {
    values = values.stream().sorted().toList();
  }

  public double median() {
    return (values.get((values.size() - 1) / 2) + values.get(values.size() / 2)) / 2;
  }

  /** Takes a format for one number. */
  public String medianAndRange(String format) {
    return String.format(
        Locale.ROOT,
        "@ (@ to @)".replace("@", format),
        median(),
        values.get(0),
        values.get(values.size() - 1));
  }
}
