package org.hivemerge.core.plan;

import java.util.LinkedHashMap;
import java.util.Map;

/** The settings that a merge asks for. Where a server locks one, no result changes. */
final class Settings {
  private Settings() {}

  static Map<String, String> forTarget() {
    Map<String, String> settings = new LinkedHashMap<>();
    // Scripts that select columns by pattern switch this off, and backticks then stop quoting.
    settings.put("hive.support.quoted.identifiers", "column");
    // A bloom filter of the changed keys keeps the wide rows of other keys out of the shuffle.
    // Hive's own estimates rarely think it worth building.
    settings.put("hive.tez.bigtable.minsize.semijoin.reduction", "1");
    settings.put("hive.tez.dynamic.semijoin.reduction.threshold", "-1000000");
    // No two edits join the same row, so Hive's check for that would only add a shuffle.
    settings.put("hive.merge.cardinality.check", "false");
    return settings;
  }

  static Map<String, String> forWorkTables() {
    Map<String, String> settings = forTarget();
    // On wide rows these statistics cost more than the write, and the tables live for seconds.
    settings.put("hive.stats.column.autogather", "false");
    return settings;
  }
}
