package org.hivemerge.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.hivemerge.benchmarks.tables.Columns;
import org.hivemerge.embedded.EmbeddedHive;
import org.hivemerge.embedded.HiveRelease;
import org.hivemerge.embedded.HiveSession;
import org.hivemerge.embedded.Tuning;
import org.hivemerge.embedded.spark.EmbeddedSpark;
import org.hivemerge.embedded.spark.SparkClient;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Spark on transactional tables, against Spark on plain ORC and against Hive. */
@Command(
    name = "spark",
    description = "Times Spark's scan against plain ORC, and its MERGE against Hive's.")
final class SparkBenchmark implements Callable<Integer> {
  private static final String PLAIN = "plain ORC";
  private static final String HIVE = "Hive";
  private static final int WARM_UP_SECONDS = 20;

  private final Path home = Path.of(System.getProperty("project.home", ".")).toAbsolutePath();
  private final Columns columns = new Columns(100);

  @Option(names = "--scale", description = "1, the default, is a table of 1.3 million rows.")
  double scale = 1;

  @Option(names = "--runs", description = "Timed runs of each contender. Default: 3.")
  int runs = 3;

  @Option(names = "--help", usageHelp = true, description = "Show this help.")
  boolean help;

  @Override
  public Integer call() throws IOException, InterruptedException, SQLException {
    if (scale <= 0 || runs < 1) {
      System.err.println("--scale and --runs must be above 0.");
      return CommandLine.ExitCode.USAGE;
    }
    try (EmbeddedHive hive =
            EmbeddedHive.startWithMetastore(home, HiveRelease.HIVE4, Tuning.MEASUREMENT, Map.of());
        HiveSession session = hive.connect("benchmark");
        EmbeddedSpark spark = SparkMerge.start(hive, home)) {

      Workload workload = new Workload(new Bench(hive, session, home), scale, columns);
      SparkClient client = spark.connect();
      client.run("USE acid.default");
      String target = transactionalCopy(workload, "target");
      scans(workload, client, target);
      merges(workload, client, target);
    }
    return CommandLine.ExitCode.OK;
  }

  private void scans(Workload workload, SparkClient spark, String target)
      throws IOException, SQLException {
    Map<String, String> tables = new LinkedHashMap<>();
    tables.put(PLAIN, plainView(workload, spark, workload.initial()));
    tables.put("transactional", target);
    String discard = ".write().format(\"noop\").mode(\"append\").save();";
    String sums = "SELECT count(*), sum(id), sum(length(c1)), sum(c2) FROM ";
    scan(
        workload,
        "All columns",
        tables,
        table -> spark.runJava("spark.table(\"" + table + "\")" + discard));
    scan(workload, "Three columns", tables, table -> spark.run(sums + table));
  }

  private interface Query {
    List<List<String>> on(String table) throws SQLException;
  }

  private void scan(Workload workload, String title, Map<String, String> tables, Query scan)
      throws IOException, SQLException {
    Race race = new Race(workload.bench(), title);
    Set<List<List<String>>> answers = new HashSet<>();
    Instant warm = Instant.now().plusSeconds(WARM_UP_SECONDS);
    while (Instant.now().isBefore(warm)) {
      for (String table : tables.values()) {
        answers.add(scan.on(table));
      }
    }
    for (int run = 0; run < runs; run++) {
      for (Map.Entry<String, String> table : tables.entrySet()) {
        race.time(table.getKey(), () -> answers.add(scan.on(table.getValue())));
      }
    }
    if (answers.size() > 1) {
      throw new IllegalStateException("The scans disagree: " + answers);
    }
    race.report(PLAIN);
  }

  private void merges(Workload workload, SparkClient spark, String target)
      throws IOException, SQLException {
    String merge =
        """
        MERGE INTO %s t USING %%s s ON t.id = s.id
        WHEN MATCHED AND t.c1 <> s.c1 THEN UPDATE SET %s
        WHEN NOT MATCHED THEN INSERT (%s) VALUES (s.id, %s)"""
            .formatted(target, columns.each("@ = s.@"), columns.names(), columns.each("s.@"));
    String inHive = String.format(merge, workload.increment());
    String inSpark = String.format(merge, plainView(workload, spark, workload.increment()));
    String digest = Contender.digestOf(columns.names(), target);
    List<Contender> contenders =
        List.of(
            new Contender(HIVE, target, () -> workload.bench().run(inHive), digest),
            new Contender("Spark", target, () -> spark.run(inSpark), digest));
    Race warmUp = new Race(workload.bench(), "Warming up");
    for (Contender contender : contenders) {
      warmUp.time(contender);
    }
    Race race = new Race(workload.bench(), "MERGE of the increment");
    race.run(runs, contenders);
    race.report(HIVE);
  }

  /** Hive writes both kinds of table, so that their files differ only in the row ids. */
  private String transactionalCopy(Workload workload, String name)
      throws IOException, SQLException {
    String fill = "INSERT INTO " + name + " SELECT * FROM " + workload.initial();
    return workload
        .bench()
        .acidTable(name, "(" + columns.definitions() + ")", () -> workload.bench().run(fill));
  }

  private static String plainView(Workload workload, SparkClient spark, String table)
      throws SQLException {
    spark.run(
        "CREATE TEMPORARY VIEW plain_%s USING orc OPTIONS (path '%s')"
            .formatted(table, workload.bench().checkpoint(table).folder().toUri()));
    return "plain_" + table;
  }
}
