package org.hivemerge.benchmarks.tables;

import java.util.HashMap;
import java.util.Map;

/**
 * A source, as each contender reads it.
 *
 * @param rows what hand-written statements select from, to get the target's columns
 * @param options what a merge needs besides the key and the type
 */
public record Feed(String table, String rows, Map<String, String> options) {
  public static Feed of(String table) {
    return new Feed(table, table, Map.of());
  }

  /** A source whose column changed_on is its sequence. */
  public static Feed ofEvents(String table) {
    return new Feed(table, table, Map.of("sequence", "changed_on"));
  }

  public Feed readAs(String subquery) {
    return new Feed(table, subquery, options);
  }

  public Map<String, String> optionsFor(int scd) {
    Map<String, String> all = new HashMap<>(options);
    all.putAll(Map.of("key", "id", "scd", Integer.toString(scd)));
    return all;
  }
}
