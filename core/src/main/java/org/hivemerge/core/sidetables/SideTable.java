package org.hivemerge.core.sidetables;

import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import org.hivemerge.core.columns.Key;
import org.hivemerge.core.columns.Lookup;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.jspecify.annotations.Nullable;

/** A table that Hive Merge keeps beside a target. Its properties say what its rows mean. */
public class SideTable {
  public static final String KEY_DIGEST = "key_digest";

  static final String KEY = "hive_merge.key";

  static final String FORMAT = "hive_merge.format";
  private static final String FIRST_FORMAT = "1";
  private static final int USUAL_NAME_LIMIT = 128;

  private final Catalog catalog;
  private final TableName name;
  private final @Nullable TableSchema table;

  /** Takes the formats besides the first that this release can read. */
  SideTable(Catalog catalog, TableName name, String... laterFormats) {
    this(catalog, name, catalog.find(name), laterFormats);
  }

  private SideTable(
      Catalog catalog, TableName name, @Nullable TableSchema table, String... laterFormats) {
    this.name = name;
    this.table = table;
    this.catalog = catalog;
    if (table == null) {
      return;
    }
    Lookup.requireUnmasked(catalog, name, column -> true);
    String format = table.properties().get(FORMAT);
    if (format == null || table.kind() != TableSchema.Kind.WRITABLE) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_TARGET,
          name + " is not Hive Merge's table, but has the name of one. Rename it.");
    }
    if (!format.equals(FIRST_FORMAT) && !Arrays.asList(laterFormats).contains(format)) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_TARGET,
          name + " has format " + format + ", which needs a later Hive Merge.");
    }
  }

  /**
   * For a script that only clears the table up, and has no quarrel with a user's table of that
   * name.
   */
  static SideTable ifOurs(Catalog catalog, TableName name) {
    TableSchema table = catalog.find(name);
    return new SideTable(
        catalog, name, table != null && table.properties().containsKey(FORMAT) ? table : null);
  }

  public final TableName name() {
    return name;
  }

  public final boolean exists() {
    return table != null;
  }

  public boolean has(Column column) {
    return table != null && table.column(column.name()) != null;
  }

  /** Returns the empty text for one that is not set. */
  String property(String property) {
    return table == null ? "" : table.properties().getOrDefault(property, "");
  }

  /** Hive would create such a table, and then fail in each of its transactions. */
  public final void requireUsableName() {
    if (table == null && !catalog.holdsName(name)) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_TARGET,
          String.format(
              "%s would have a name of %d characters, which is too long for this metastore. Rename the target to at most %d.",
              name,
              name.table().length(),
              USUAL_NAME_LIMIT - (name.table().length() - name.table().lastIndexOf("__"))));
    }
  }

  /** Refuses an option under which the table's rows would mean something else. */
  void requireProperty(String property, String wanted, Option option, String advice) {
    if (!property(property).equals(wanted)) {
      throw option.refuse(
          String.format(
              "gives %s, but the property %s of %s is %s. %s",
              wanted, property, name, property(property), advice));
    }
  }

  public void requireKey(Key key, String advice) {
    requireProperty(KEY, key.signature(), Option.KEY, advice);
  }

  Definition define(String comment, Map<String, String> properties, Column... columns) {
    Map<String, String> all = new TreeMap<>(properties);
    all.putIfAbsent(FORMAT, FIRST_FORMAT);
    return new Definition(name, Arrays.asList(columns), comment, all);
  }
}
