package org.hivemerge.hive.sql;

import java.util.Collections;
import java.util.List;
import org.hivemerge.core.columns.Target;

/**
 * Type 2 where a batch can change any version, as a late event does. So edits name a version by its
 * start, or by its end if the table stores none.
 */
final class SplicedHistorySql extends HistorySql {
  SplicedHistorySql(Target target, RunValues values) {
    super(target, values);
  }

  @Override
  public List<String> bearsOnBatch() {
    return Collections.emptyList();
  }

  @Override
  public String nameOfVersion(String alias) {
    return history.storesStart() ? super.nameOfVersion(alias) : nameOfEnd(alias + ".version_to");
  }

  /** An equality, because a busy key has many rows on both sides. */
  @Override
  public List<String> joins(String joins, String start, boolean ended) {
    return Collections.singletonList(
        history.storesStart()
            ? String.format("IF(%s <= %s, NULL, %2$s) = %s", storedEnd, storedStart(), start)
            : nameOfEnd(end(history.time().type())) + " = " + start);
  }

  private static String nameOfEnd(String end) {
    return "coalesce(CAST(" + end + " AS STRING), 'open')";
  }
}
