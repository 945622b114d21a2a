package org.hivemerge.benchmarks.figures;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.Map;

/** The median seconds of the races that have run in a folder. A race replaces its earlier self. */
public record Results(Path folder) {
  private static final String FILE = "results.tsv";

  public void put(String race, Map<String, Double> seconds) throws IOException {
    StringBuilder line = new StringBuilder(race);
    seconds.forEach((name, median) -> line.append('\t').append(name).append('\t').append(median));
    Files.writeString(
        folder.resolve(FILE), line + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }

  /** Each contender's seconds, by race. */
  public Map<String, Map<String, Double>> all() throws IOException {
    Map<String, Map<String, Double>> races = new LinkedHashMap<>();
    for (String line : Files.readAllLines(folder.resolve(FILE))) {
      String[] fields = line.split("\t", -1);
      Map<String, Double> seconds = new LinkedHashMap<>();
      for (int i = 1; i < fields.length; i += 2) {
        seconds.put(fields[i], Double.valueOf(fields[i + 1]));
      }
      races.put(fields[0], seconds);
    }
    return races;
  }
}
