package org.hivemerge.hive.sql;

import java.util.Collection;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.hivemerge.core.schema.TableName;

/**
 * Lists the extracts of a stack. Each key's verdict must know them all, to see where it is missing.
 */
public final class ExtractsSql {
  /** A stack has no memory of events, so that line of the script is free. */
  static final Slot SLOT = Slot.GATHER_EVENTS;

  /** The variable that holds the list, for a written plan. */
  public static final String VARIABLE = "extracts";

  private ExtractsSql() {}

  public static TableName table(WorkTables work) {
    return work.gathered(SLOT);
  }

  /** Takes the rows of that table. */
  public static String literal(Collection<String> extracts) {
    return Sql.text(String.join(",", new TreeSet<>(extracts)));
  }

  /** The same rows as each extract's time by its order. Type 1 has the empty text for a time. */
  public static SortedMap<String, String> timesByOrder(Collection<String> extracts) {
    SortedMap<String, String> times = new TreeMap<>();
    extracts.stream()
        .map(entry -> entry.split(" ", 2))
        .forEach(parts -> times.put(parts[0], parts[1]));
    return times;
  }

  static String list(BatchSql batch, WorkTables work) {
    return Sql.temporaryCopy(
        table(work),
        Sql.lines(
            "SELECT DISTINCT concat(s.event_order, ' ', coalesce(CAST(s.event_time AS STRING), '')) AS entry",
            "FROM " + batch.from(),
            "WHERE s.event_order IS NOT NULL AND s.loss IS NULL"));
  }
}
