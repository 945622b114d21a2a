package org.hivemerge.core.jobs;

import java.util.HashMap;
import java.util.Map;
import org.hivemerge.core.columns.Lookup;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.TableSchema;

/** A look at a table that anyone may have filled, be it transactional or not. */
public final class Audit {
  private Audit() {}

  /**
   * What an audit assumes where neither an option nor a property says otherwise: type 2, and only
   * such columns as the table has.
   */
  public static Map<String, String> defaultsFor(TableSchema table) {
    Map<String, String> defaults = new HashMap<>();
    defaults.put(Option.SCD.toString(), "2");
    if (table.column("row_hash") == null) {
      defaults.put(Option.HASH.toString(), "none");
    }
    if (table.column("valid_from") == null) {
      defaults.put(Option.VALID_FROM.toString(), "none");
    }
    defaults
        .keySet()
        .removeIf(name -> table.properties().keySet().stream().anyMatch(name::equalsIgnoreCase));
    defaults.putAll(table.properties());
    return defaults;
  }

  public static Target target(MergeOptions options, Catalog catalog) {
    return new Target(Lookup.table(catalog, Option.TARGET, options.target()), options);
  }
}
