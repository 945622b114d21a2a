package org.hivemerge.core.schema;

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
}
