package org.hivemerge.benchmarks.rig;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * One way to do a job.
 *
 * @param reset takes its table back before each run
 * @param digest gives the same for all who do the job right
 */
public record Contender(String name, Bench.Work reset, Bench.Work work, Digest digest) {
  /** A look at what a run has left. */
  public interface Digest {
    List<List<String>> read() throws SQLException;
  }

  /** One that writes a table of Hive's, and whose digest is a query in Hive. */
  public static Contender of(
      Bench bench, String name, String target, Bench.Work work, String digest) {
    return new Contender(name, () -> bench.reset(target), work, () -> bench.run(digest));
  }

  /** The same for a merge with these options, which finds the record that merges would leave. */
  public static Contender ofMerge(
      Bench bench, String name, Map<String, String> options, Bench.Work work, String digest) {
    Bench.Work reset =
        () -> {
          bench.reset(Objects.requireNonNull(options.get("target")));
          bench.vouchFor(options);
        };
    return new Contender(name, reset, work, () -> bench.run(digest));
  }

  public Contender named(String other) {
    return new Contender(other, reset, work, digest);
  }

  /** The number of rows and a checksum of these values, whatever else a table holds. */
  public static String digestOf(String values, String rows) {
    return "SELECT count(*), sum(merge_vectorized(row_hash(%s)) %% 4294967296) FROM %s"
        .formatted(values, rows);
  }
}
