package org.hivemerge.hive.sql;

import java.util.List;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.jspecify.annotations.Nullable;

/**
 * What statements need to know of a server beyond its tables' schemas, and what they cannot do
 * there.
 */
public interface HiveServer {
  /**
   * Tells whether a MERGE into the table would test its NOT NULL or CHECK constraints on rows that
   * no clause writes, as Hive 3 does once it has pushed predicates down.
   */
  boolean checksConstraintsTooEarly(TableName name);

  /** Refuses a table whose stored rows Hive would change wrongly, and without an error. */
  void requireRewritable(TableName name);

  /** Drops a memory of events without a statement, which could hold no guard. */
  void dropStale(TableName memory);

  /** The side tables around a table that dropped ones have left, as far as the user may know. */
  List<TableName> leftOver(TableSchema table);

  /** Tells whether ADD COLUMNS takes a write id, and so looks like a write. */
  boolean countsAlterAsWrite();

  /** Returns null for a setting that this Hive does not have. */
  @Nullable String setting(String name);

  /** A setting that is a plain number, without sign or unit. */
  default long number(String setting, long otherwise) {
    String value = setting(setting);
    return value != null && value.matches("\\d{1,18}") ? Long.parseLong(value) : otherwise;
  }

  /** Tells whether the administrator forbids changing a setting. */
  boolean isLocked(String setting);

  /**
   * Hive 3 leaves a MERGE's ON as it is written, and tests all but its equalities after the join.
   */
  boolean optimizesMerge();

  /**
   * An older ORC keeps a file's range of times only to the millisecond, and then skips files that
   * match.
   */
  boolean filtersTimesExactly();

  /** Hive 3 first narrows a DECIMAL to 20 digits before the point and 18 after it, or to NULL. */
  boolean printsDecimalsWhole();

  boolean hasFunction(String name);

  /**
   * The bytes in a table's files. It may stop counting at the limit, and gives 0 if it cannot tell.
   */
  long bytes(TableName name, long limit);

  boolean isExternalOrc(TableName name);
}
