package org.hivemerge.core.sidetables;

import java.util.Collections;
import org.hivemerge.core.columns.Key;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.TableName;

/** The table {@code <target>__rejected}, with the source rows that merges have set aside. */
public final class RejectedRows {
  private final SideTable side;
  private final Key key;

  public RejectedRows(Catalog catalog, TableName target, Key key) {
    this.key = key;
    side = new SideTable(catalog, nameFor(target));
    side.requireUsableName();
    if (side.exists()) {
      side.requireKey(key, "An erasure would miss its rows. Keep the key, or drop that table.");
    }
  }

  public static TableName nameFor(TableName target) {
    return target.withSuffix("__rejected");
  }

  /** The table alone, for an erasure. */
  public static SideTable of(Catalog catalog, TableName target) {
    return SideTable.ifOurs(catalog, nameFor(target));
  }

  public TableName name() {
    return side.name();
  }

  public boolean exists() {
    return side.exists();
  }

  public Definition definition() {
    return side.define(
        "Source rows that merges have set aside",
        Collections.singletonMap(SideTable.KEY, key.signature()),
        new Column("code", ColumnType.STRING),
        new Column("reason", ColumnType.STRING),
        new Column("source_row", ColumnType.STRING),
        new Column("rejected_at", ColumnType.TIMESTAMP),
        new Column("batch", ColumnType.STRING),
        new Column("key_digest", ColumnType.STRING),
        new Column("row_digest", ColumnType.STRING));
  }
}
