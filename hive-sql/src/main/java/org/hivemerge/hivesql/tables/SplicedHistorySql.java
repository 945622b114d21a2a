package org.hivemerge.hivesql.tables;

import static org.hivemerge.hivesql.tables.ColumnNames.stored;

import java.util.Collections;
import java.util.List;
import org.hivemerge.core.columns.Target;
import org.hivemerge.hivesql.text.RunValues;

/**
 * Type 2 with a sequence: a late event can change any version, so edits name a version by its
 * start.
 */
final class SplicedHistorySql extends HistorySql {
  SplicedHistorySql(Target target, RunValues values) {
    super(target, values);
  }

  @Override
  public List<String> bearsOnBatch() {
    return Collections.emptyList();
  }

  /** An equality, because a busy key has many rows on both sides. */
  @Override
  public List<String> joins(String joins, String start, boolean ended) {
    return Collections.singletonList(
        String.format(
            "IF(%s <= %s, NULL, %2$s) = %s", storedEnd, stored(history.validFrom()), start));
  }
}
