package org.hivemerge.core.schema;

import org.jspecify.annotations.Nullable;

/** The tables that a session can see. */
public interface Catalog {
  String currentDatabase();

  /** Returns null if there is no such table or view. */
  @Nullable TableSchema find(TableName name);
}
