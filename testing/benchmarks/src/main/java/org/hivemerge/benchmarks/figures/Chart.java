package org.hivemerge.benchmarks.figures;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The chart of docs/reference/performance.md. Each race has a scale of its own. */
@Command(
    name = "chart",
    description =
        "Draws the races against the recipe and against Iceberg that have run in a folder.")
public final class Chart implements Callable<Integer> {
  private static final Set<String> RIVALS = Set.of("recipe", "MERGE, Iceberg");
  private static final int WIDTH = 720;
  private static final int LINE = 18;
  private static final int BARS_START = 160;
  private static final int LONGEST_BAR = 490;

  private final StringBuilder shapes = new StringBuilder();
  private int baseline;

  @Parameters(index = "0", paramLabel = "FOLDER", description = "The --folder of those runs.")
  Path folder = Path.of("");

  @Parameters(index = "1", paramLabel = "SVG", description = "The file to write.")
  Path file = Path.of("");

  @Option(names = "--help", usageHelp = true, description = "Show this help.")
  boolean help;

  @Override
  public Integer call() throws IOException {
    new Results(folder)
        .all()
        .forEach(
            (race, seconds) -> {
              if (!race.startsWith("Warming up")
                  && seconds.keySet().stream().anyMatch(RIVALS::contains)) {
                draw(race, seconds);
              }
            });
    Files.writeString(
        file,
        """
        <svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13">
        <rect width="100%%" height="100%%" fill="white"/>
        %s</svg>
        """
            .formatted(WIDTH, baseline + LINE, shapes));
    return CommandLine.ExitCode.OK;
  }

  private void draw(String race, Map<String, Double> seconds) {
    baseline += LINE * 3 / 2;
    add("<text x=\"10\" y=\"%d\" font-weight=\"bold\">%s</text>", baseline, race);
    double slowest = Collections.max(seconds.values());
    seconds.entrySet().stream()
        .sorted(Map.Entry.comparingByValue())
        .forEach(contender -> drawBar(contender.getKey(), contender.getValue(), slowest));
  }

  private void drawBar(String name, double seconds, double slowest) {
    baseline += LINE;
    long length = Math.round(LONGEST_BAR * seconds / slowest);
    boolean isOurs = name.startsWith("merge.hql") || name.startsWith("hive-merge");
    add("<text x=\"%d\" y=\"%d\" text-anchor=\"end\">%s</text>", BARS_START - 8, baseline, name);
    add(
        "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"14\" fill=\"%s\"/>",
        BARS_START, baseline - 12, length, isOurs ? "#1f6feb" : "#afb8c1");
    add("<text x=\"%d\" y=\"%d\">%.1f s</text>", BARS_START + length + 6, baseline, seconds);
  }

  @SuppressWarnings("AnnotateFormatMethod") // That annotation would need a dependency.
  private void add(String format, Object... values) {
    shapes.append(String.format(Locale.ROOT, format, values)).append('\n');
  }
}
