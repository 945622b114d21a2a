package org.hivemerge.core.sidetables;

import java.util.Collections;
import org.hivemerge.core.findings.Count;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.sidetables.SideTableNames.Kind;

/**
 * The table {@code <target>__ids}. A merge reserves version ids there before it writes them, so
 * none is given twice, even if its row is erased or the merge fails.
 */
public final class ReservedIds extends SideTable {

  public ReservedIds(Catalog catalog, TableSchema target) {
    super(catalog, new SideTableNames(catalog, target).of(Kind.IDS));
    requireUsableName();
  }

  /** New ids are the numbers after this one. */
  public static long highestTaken(Findings findings) {
    return Math.max(findings.keys(Count.STORED_ID), findings.keys(Count.RESERVED_ID));
  }

  /** The highest id once the merge has written. */
  public static long highestAfter(Findings findings) {
    if (highestTaken(findings) > Long.MAX_VALUE - findings.keys(Count.NEW_ID)) {
      throw Option.VERSION_ID.refuse(
          "names a column whose ids have reached the end of BIGINT. Name a new column.");
    }
    return highestTaken(findings) + findings.keys(Count.NEW_ID);
  }

  public Definition definition() {
    return define(
        "The highest version id that each merge reserved",
        Collections.emptyMap(),
        new Column("last_id", ColumnType.BIGINT));
  }
}
