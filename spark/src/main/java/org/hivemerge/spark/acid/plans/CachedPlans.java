package org.hivemerge.spark.acid.plans;

import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.CachedData;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.spark.acid.metastore.Metastore;
import org.hivemerge.spark.store.Reflection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.Function1;

/** Spark's cache of DataFrames and tables. */
public final class CachedPlans {
  private static final Logger LOG = LoggerFactory.getLogger(CachedPlans.class);

  private CachedPlans() {}

  /**
   * Empties all that read the table, under whatever name. Spark by itself finds only those that
   * name it as the statement does, and knows nothing of a merge's or a stream's writes.
   */
  public static void refresh(SparkSession spark, Metastore metastore, TableName table) {
    Function1<CachedData, Object> readsTable =
        cached -> PlannedTable.namesIn(cached.plan(), metastore).contains(table);
    try {
      Reflection.call(spark.sharedState().cacheManager(), "recacheByCondition", spark, readsTable);
    } catch (IllegalStateException e) {
      // The write has committed, and Spark drops the old rows before it plans anew.
      LOG.warn("Could not cache the queries on {} again", table, e);
    }
  }
}
