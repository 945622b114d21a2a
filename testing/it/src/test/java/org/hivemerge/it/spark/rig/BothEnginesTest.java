package org.hivemerge.it.spark.rig;

import java.util.List;
import org.hivemerge.sandbox.spark.SparkClient;
import org.hivemerge.sandbox.spark.SparkRelease;

/** Lets a test choose, merge by merge, between Hive and the two Sparks. */
public abstract class BothEnginesTest extends SparkTest {
  public static final String NUMBERED = ID_NAME + ", row_hash BIGINT, valid_from INT, valid_to INT";

  /** Who can run a merge. */
  public enum Runner {
    HIVE,
    SPARK3,
    SPARK4
  }

  /** The next merges and erasures run there. */
  public void use(Runner runner) {
    engine =
        runner == Runner.HIVE
            ? null
            : new SparkEngine(this, spark(SparkRelease.valueOf(runner.name())));
  }

  public void use(SparkClient spark) {
    engine = new SparkEngine(this, spark);
  }

  public void useLedger(String token) {
    options.putAll(
        parse("ledger=" + hive.folder().resolve(database + "-ledger").toUri(), "run=" + token));
  }

  /** Merges the rows of a query in Spark SQL. */
  public List<String> mergeQuery(SparkClient spark, String query, String... overrides)
      throws Exception {
    spark.run("CREATE OR REPLACE TEMPORARY VIEW source_rows AS " + query);
    return new SparkEngine(this, spark).merge(optionsWith(overrides));
  }
}
