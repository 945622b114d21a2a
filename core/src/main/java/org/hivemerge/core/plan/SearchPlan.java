package org.hivemerge.core.plan;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.jspecify.annotations.Nullable;

/** What a search of the files for erased keys needs, and what it reports. */
public final class SearchPlan {
  private final TableSchema target;
  private final ErasedKeys erased;
  private final SideTable memory;
  private final WorkTables work;
  private final Catalog catalog;

  public SearchPlan(TableName target, Catalog catalog, WorkTables work) {
    this.target = Lookup.requireFullAcid(Lookup.table(catalog, Option.TARGET, target));
    this.work = work;
    this.catalog = catalog;
    erased = new ErasedKeys(catalog, target);
    memory = new SideTable(catalog, EventMemory.nameFor(target));
  }

  /** False if no key of the target was ever erased. */
  public boolean isNeeded() {
    return erased.exists();
  }

  /** The columns whose row_hash128 is a row's digest. */
  public List<Column> digested() {
    Key key = new Key(target, erased.keyNames(), catalog);
    erased.requireKey(key);
    return key.sorted();
  }

  /** Null if the target has no memory of events. */
  public @Nullable TableName memory() {
    return memory.table() == null ? null : memory.name();
  }

  /**
   * Copies all digests to where they can be read without a query. So a search also covers erasures
   * that stopped halfway.
   */
  public PhasePlan prepare() {
    if (!isNeeded()) {
      return PhasePlan.idle("No key of " + target + " has been erased");
    }
    return new PhasePlan(
        "Looking for erased keys in the files of " + target,
        Collections.singletonMap(
            Slot.COPY_DIGESTS,
            "CREATE TEMPORARY TABLE "
                + Sql.name(work.digests())
                + " STORED AS ORC AS\nSELECT digest FROM "
                + Sql.name(erased.name())),
        Collections.singletonMap("hive.fetch.task.conversion", "more"));
  }

  /** Takes the tables and partitions whose files still hold an erased key. */
  public static PhasePlan report(long digests, List<String> places, String finish) {
    Map<String, Object> values = new LinkedHashMap<>();
    values.put("erased_keys", digests);
    values.put("left_the_disk", places.isEmpty());
    values.put("still_in", Messages.list(places));
    return PhasePlan.reporting("Finished", Report.select(values, finish));
  }
}
