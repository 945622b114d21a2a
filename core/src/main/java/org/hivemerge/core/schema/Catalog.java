package org.hivemerge.core.schema;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The tables that a session can see. */
public interface Catalog {
  String currentDatabase();

  /** Returns null if there is no such table or view. */
  @Nullable TableSchema find(TableName name);

  /**
   * Tells whether a MERGE into the table would test its NOT NULL or CHECK constraints on rows that
   * no clause writes, as Hive 3 does once it has pushed predicates down.
   */
  boolean checksConstraintsTooEarly(TableName name);

  /**
   * The columns that a predicate names, by Hive's own parser.
   *
   * @throws IllegalArgumentException if it is no plain predicate, with the reason
   */
  Set<String> columnsOf(String predicate);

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

  boolean hasFunction(String name);

  /**
   * The bytes in a table's files. It may stop counting at the limit, and gives 0 if it cannot tell.
   */
  long bytes(TableName name, long limit);

  boolean isExternalOrc(TableName name);

  /**
   * The policies that change what the user reads from a table, or from the tables behind a view.
   */
  List<Mask> masks(TableName name);

  /** The values of each of a table's partitions. */
  List<List<String>> partitions(TableName name);

  /**
   * Tells whether the metastore's transactions can hold the name of a table that is yet to be made.
   */
  boolean holdsName(TableName name);
}
