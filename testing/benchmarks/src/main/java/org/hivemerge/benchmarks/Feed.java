package org.hivemerge.benchmarks;

import java.util.HashMap;
import java.util.Map;

/**
 * A source, as each contender reads it.
 *
 * @param rows what hand-written statements select from, to get the target's columns
 * @param options what a merge needs besides the key and the type
 */
record Feed(String table, String rows, Map<String, String> options) {
  static Feed of(String table) {
    return new Feed(table, table, Map.of());
  }

  Feed readAs(String subquery) {
    return new Feed(table, subquery, options);
  }

  Map<String, String> optionsFor(int scd) {
    Map<String, String> all = new HashMap<>(options);
    all.putAll(Map.of("key", "id", "scd", Integer.toString(scd)));
    return all;
  }
}
