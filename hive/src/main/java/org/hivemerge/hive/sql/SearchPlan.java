package org.hivemerge.hive.sql;

import java.util.Collections;
import java.util.Map;
import org.hivemerge.core.jobs.ErasureSearch;
import org.hivemerge.core.schema.TableName;

/** The statements before and after a search of the files for erased keys. */
public final class SearchPlan {

  private SearchPlan() {}

  /**
   * Copies all digests to where they can be read without a query. So a search also covers erasures
   * that stopped halfway.
   */
  public static PhasePlan prepare(ErasureSearch search, WorkTables work) {
    TableName target = search.target();
    if (!search.isNeeded()) {
      return PhasePlan.idle("No key of " + target + " has been erased");
    }
    return new PhasePlan(
        "Looking for erased keys in the files of " + target,
        Collections.singletonMap(
            Slot.COPY_DIGESTS,
            Sql.temporaryCopy(
                work.digests(), "SELECT digest FROM " + ErasedSql.from(search.erased(), "erased"))),
        Collections.singletonMap("hive.fetch.task.conversion", "more"));
  }

  /** Takes a status or a receipt. */
  public static PhasePlan report(Map<String, ?> values) {
    return PhasePlan.reporting("Finished", Report.select(values));
  }
}
