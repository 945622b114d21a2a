package org.hivemerge.core.sidetables;

import java.util.Collections;
import java.util.List;
import org.hivemerge.core.columns.Key;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.TableName;

/**
 * The table {@code <target>__erased}. It outlives its target, so that no reload brings a key back.
 */
public final class ErasedKeys {
  private final SideTable side;

  public ErasedKeys(Catalog catalog, TableName target) {
    side = new SideTable(catalog, nameFor(target));
  }

  public static TableName nameFor(TableName target) {
    return target.withSuffix("__erased");
  }

  public TableName name() {
    return side.name();
  }

  public boolean exists() {
    return side.exists();
  }

  public ErasedKeys requireKey(Key key) {
    if (exists()) {
      side.requireKey(
          key,
          "Erased keys would come back. Use the key that they were erased by, or drop that table and erase them by this one.");
    }
    return this;
  }

  public void requireUsableName() {
    side.requireUsableName();
  }

  /** The names of the columns by which the keys were erased. */
  public List<String> keyNames() {
    return Key.namesIn(side.property(SideTable.KEY));
  }

  public Definition definition(Key key) {
    return side.define(
        "Digests of erased keys, which merges leave out",
        Collections.singletonMap(SideTable.KEY, key.signature()),
        new Column("digest", ColumnType.STRING),
        new Column("erased_at", ColumnType.TIMESTAMP));
  }
}
