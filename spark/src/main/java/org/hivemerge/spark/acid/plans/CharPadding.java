package org.hivemerge.spark.acid.plans;

import org.apache.spark.sql.SparkSession;
import org.hivemerge.spark.store.Reflection;

/**
 * Before 4.3, Spark may be unable to plan a DELETE once it has put its own padding of CHAR above
 * the table.
 */
public final class CharPadding {
  private CharPadding() {}

  /**
   * Switches that padding off, which the scans do anyway. It holds for this thread alone, and only
   * until the analysis ends, because Spark then makes its own session the active one again.
   */
  public static void leaveToScans() {
    SparkSession spark = SparkSession.active();
    if (spark.version().matches("(3|4\\.[012])\\..*")) {
      SparkSession copy = (SparkSession) Reflection.call(spark, "cloneSession");
      copy.sessionState().conf().setConfString("spark.sql.readSideCharPadding", "false");
      SparkSession.setActiveSession(copy);
    }
  }
}
