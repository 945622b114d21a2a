package org.hivemerge.hivesql.erasure;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.jobs.ErasureSearch;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.sidetables.ErasedKeys;
import org.hivemerge.hivesql.script.PhasePlan;
import org.hivemerge.hivesql.script.Report;
import org.hivemerge.hivesql.script.Slot;
import org.hivemerge.hivesql.script.WorkTables;
import org.hivemerge.hivesql.text.Sql;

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
                work.digests(), "SELECT digest FROM " + Sql.name(ErasedKeys.nameFor(target)))),
        Collections.singletonMap("hive.fetch.task.conversion", "more"));
  }

  /** Takes the tables and partitions whose files still hold an erased key. */
  public static PhasePlan report(long digests, List<String> places) {
    Map<String, Object> values = new LinkedHashMap<>();
    values.put("erased_keys", digests);
    values.put("left_the_disk", places.isEmpty());
    values.put("still_in", Messages.list(places));
    return PhasePlan.reporting("Finished", Report.select(values));
  }
}
