package org.hivemerge.core.schema;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The metastore's tables, whatever the user may see of them. So nothing that it tells may be shown
 * or read before a {@link Catalog} has found the same table.
 */
public interface Directory {
  /** Returns null if there is no such table or view. */
  @Nullable TableSchema peek(TableName name);

  /** Takes a name that another session has noted, which may call the catalog something else. */
  default TableName resolve(TableName noted) {
    return noted;
  }

  /** Tests the managed tables that match {@link #patternsNear}. */
  boolean anyNear(TableName target, Predicate<TableSchema> test);

  /**
   * The metastore's patterns of the tables to which a target may have been renamed, by those of
   * their databases. To describe all of a large metastore's tables would take minutes.
   */
  static Map<String, String> patternsNear(TableName target) {
    Map<String, String> patterns = new LinkedHashMap<>();
    patterns.put(target.database(), "*");
    patterns.put("*", "*" + target.table().replaceAll("\\W", "*") + "*");
    return patterns;
  }
}
