package org.hivemerge.core.sidetables;

import java.util.Collections;
import org.hivemerge.core.columns.Key;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.sidetables.SideTableNames.Kind;

/** The table {@code <target>__rejected}, with the source rows that merges have set aside. */
public final class RejectedRows extends SideTable {
  public static final Column SOURCE_ROW = new Column("source_row", ColumnType.STRING);
  public static final Column ROW_DIGEST = new Column("row_digest", ColumnType.STRING);

  private final Key key;

  public RejectedRows(Catalog catalog, TableSchema target, Key key) {
    super(catalog, new SideTableNames(catalog, target).of(Kind.REJECTED));
    this.key = key;
    requireUsableName();
    if (exists()) {
      requireKey(key, "An erasure would miss its rows. Keep the key, or drop that table.");
    }
  }

  /** The table alone, for an erasure. */
  public static SideTable of(Catalog catalog, TableSchema target) {
    return SideTable.ifOurs(catalog, new SideTableNames(catalog, target).of(Kind.REJECTED));
  }

  public Definition definition() {
    return define(
        "Source rows that merges have set aside",
        Collections.singletonMap(KEY, key.signature()),
        new Column("code", ColumnType.STRING),
        new Column("reason", ColumnType.STRING),
        SOURCE_ROW,
        new Column("rejected_at", ColumnType.TIMESTAMP),
        new Column("batch", ColumnType.STRING),
        new Column("key_digest", ColumnType.STRING),
        ROW_DIGEST);
  }
}
