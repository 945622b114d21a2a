package org.hivemerge.benchmarks.rig;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.hivemerge.benchmarks.figures.Cost;
import org.hivemerge.benchmarks.server.CounterHook;
import org.hivemerge.benchmarks.tables.TableCheckpoint;
import org.hivemerge.sandbox.EmbeddedHive;
import org.hivemerge.sandbox.HiveSession;

/** One session of one server, which generates tables once and measures work on them. */
public final class Bench {
  public interface Work {
    void run() throws IOException, SQLException;
  }

  private final HiveSession session;
  private final Path home;
  private final Path folder;
  private final Path counters;
  private final Map<String, Long> firstRows = new HashMap<>();

  public Bench(EmbeddedHive hive, HiveSession session, Path home) throws IOException, SQLException {
    this.session = session;
    this.home = home;
    folder = hive.folder();
    counters = Files.writeString(folder.resolve("counters.txt"), "");
    session.install(home);
    run("ADD JAR " + home.resolve("testing/benchmarks/target/hive-merge-benchmarks.jar").toUri());
    run("SET " + CounterHook.FILE_SETTING + "=" + counters);
    // By name, because only the server has Hive's classes.
    run("SET hive.exec.post.hooks=org.hivemerge.benchmarks.server.CounterHook");
    run("SET hive.stats.column.autogather=false");
  }

  public Path folder() {
    return folder;
  }

  public List<List<String>> run(String sql) throws SQLException {
    return session.run(sql);
  }

  /** Runs the shipped merge.hql, with every check. */
  public void merge(Map<String, String> options) throws IOException, SQLException {
    session.setVariables("merge.", options);
    session.runScript(home.resolve("scripts/merge.hql"));
  }

  /** Has a target's record vouch for its generated hashes, as if merges had written it. */
  public void vouchFor(Map<String, String> options) throws IOException, SQLException {
    session.setVariables("merge.", options);
    // To check them would take longer than the races.
    Closeable hidden = checkpoint(Objects.requireNonNull(options.get("target"))).hideRows();
    try (hidden) {
      session.runScript(home.resolve("scripts/rehash.hql"));
    }
  }

  /** Runs the work with a setting changed. */
  public void with(String setting, String value, Work work) throws IOException, SQLException {
    String before = run("SET " + setting).get(0).get(0);
    run("SET " + setting + "=" + value);
    work.run();
    run("SET " + before);
  }

  /** Writes all partitions at once, instead of shuffling the rows to write one at a time. */
  public void unsorted(Work write) throws IOException, SQLException {
    with("hive.optimize.sort.dynamic.partition.threshold", "-1", write);
  }

  /**
   * Creates and fills a table of plain ORC files, unless the folder has it, and returns its name.
   */
  public String plainTable(String name, String columns, String rows)
      throws IOException, SQLException {
    return table(
        name, "(" + columns + ") STORED AS ORC", () -> run("INSERT INTO " + name + " " + rows));
  }

  /** The same for an ACID table, whose layout is its columns and partitions. */
  public String acidTable(String name, String layout, Work fill) throws IOException, SQLException {
    // A compaction would replace the files that a reset goes back to.
    String properties = "('transactional'='true', 'no_auto_compaction'='true')";
    return table(name, layout + " STORED AS ORC TBLPROPERTIES " + properties, fill);
  }

  public TableCheckpoint checkpoint(String table) {
    Path managed = folder.resolve("warehouse").resolve(table);
    return new TableCheckpoint(
        Files.exists(managed) ? managed : folder.resolve("external").resolve(table),
        folder.resolve(table + ".files"));
  }

  /** Takes a target back to how it was generated, without any memory of events. */
  public void reset(String target) throws IOException, SQLException {
    checkpoint(target).restore();
    run("DROP TABLE IF EXISTS " + target + "__events");
    Long rows = firstRows.get(target);
    if (rows != null) {
      run("ALTER TABLE " + target + " UPDATE STATISTICS SET ('numRows'='" + rows + "')");
    }
  }

  /** Has each reset take back the number of rows too, by which Hive plans. Returns the name. */
  public String startingWith(long rows, String target) {
    firstRows.put(target, rows);
    return target;
  }

  public Cost measure(Work work) throws IOException, SQLException {
    Files.writeString(counters, "");
    long start = System.nanoTime();
    work.run();
    double seconds = (System.nanoTime() - start) / 1e9;
    long shuffled = 0;
    long read = 0;
    List<Double> jobs = new ArrayList<>();
    for (String job : Files.readAllLines(counters)) {
      String[] figures = job.split(" ", -1);
      shuffled += Long.parseLong(figures[0]);
      read += Long.parseLong(figures[1]);
      jobs.add(Long.parseLong(figures[2]) / 1e3);
    }
    return new Cost(seconds, shuffled, read, jobs);
  }

  /** Has a table made, unless the folder has it, and returns its name. */
  public String generated(String name, Work make) throws IOException, SQLException {
    if (!checkpoint(name).exists()) {
      System.out.println("Generating " + name);
      run("DROP TABLE IF EXISTS " + name);
      make.run();
      checkpoint(name).save();
    }
    return name;
  }

  private String table(String name, String definition, Work fill) throws IOException, SQLException {
    return generated(
        name,
        () -> {
          run("CREATE TABLE " + name + " " + definition);
          fill.run();
        });
  }
}
