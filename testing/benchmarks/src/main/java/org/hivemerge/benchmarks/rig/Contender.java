package org.hivemerge.benchmarks;

/**
 * One way to do a job.
 *
 * @param target the table that it writes, which is reset before each run
 * @param digest a query whose result is the same for all who do the job right
 */
record Contender(String name, String target, Bench.Work work, String digest) {
  /** The number of rows and a checksum of these values, whatever else a table holds. */
  static String digestOf(String values, String rows) {
    return "SELECT count(*), sum(merge_vectorized(row_hash(%s)) %% 4294967296) FROM %s"
        .formatted(values, rows);
  }
}
