package org.hivemerge.core.plan;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.TableName;

/**
 * The table {@code <target>__erased}. It outlives its target, so that no reload brings a key back.
 */
public final class ErasedKeys {
  private final SideTable side;

  ErasedKeys(Catalog catalog, TableName target) {
    side = new SideTable(catalog, nameFor(target));
  }

  public static TableName nameFor(TableName target) {
    return target.withSuffix("__erased");
  }

  TableName name() {
    return side.name();
  }

  boolean exists() {
    return side.table() != null;
  }

  ErasedKeys requireKey(Key key) {
    if (exists()) {
      side.requireProperty(
          SideTable.KEY,
          key.signature(),
          Option.KEY,
          "Erased keys would come back. Use the key that they were erased by, or drop that table and erase them by this one.");
    }
    return this;
  }

  void requireUsableName() {
    side.requireUsableName();
  }

  /** The names of the columns by which the keys were erased. */
  List<String> keyNames() {
    List<String> names = new ArrayList<>();
    Matcher name = Pattern.compile("`((?:[^`]|``)++)`").matcher(side.property(SideTable.KEY));
    while (name.find()) {
      names.add(name.group(1).replace("``", "`"));
    }
    return names;
  }

  /** Each digest once, under a name that clashes with no column of a user's. */
  String digests() {
    return exists()
        ? "(SELECT DISTINCT digest AS hive_merge_digest FROM " + Sql.name(name()) + ")"
        : "(SELECT 'none' AS hive_merge_digest)";
  }

  String create(Key key) {
    return side.create(
        "digest STRING, erased_at TIMESTAMP",
        "Digests of erased keys, which merges leave out",
        Collections.singletonMap(SideTable.KEY, key.signature()));
  }
}
