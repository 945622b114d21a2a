package org.hivemerge.hive.sql;

import java.util.Map;
import org.hivemerge.core.schema.TableName;
import org.jspecify.annotations.Nullable;

/**
 * What the choice of statements and settings needs to know of a server, beyond its tables' schemas.
 */
public interface HiveServer {
  /**
   * Tells whether a MERGE into the table would test its NOT NULL or CHECK constraints on rows that
   * no clause writes, as Hive 3 does once it has pushed predicates down.
   */
  boolean checksConstraintsTooEarly(TableName name);

  /** The SQL of the table's DEFAULT constraints, by column. */
  Map<String, String> defaults(TableName name);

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

  /** The token of the session's run, or null if it has none. */
  @Nullable String runToken();

  /**
   * The bytes in a table's files. It may stop counting at the limit, and gives 0 if it cannot tell.
   */
  long bytes(TableName name, long limit);

  boolean isExternalOrc(TableName name);
}
