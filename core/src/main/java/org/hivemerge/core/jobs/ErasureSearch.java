package org.hivemerge.core.jobs;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.hivemerge.core.columns.Key;
import org.hivemerge.core.columns.Lookup;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.sidetables.ErasedKeys;
import org.hivemerge.core.sidetables.EventMemory;
import org.hivemerge.core.sidetables.RejectedRows;
import org.hivemerge.core.sidetables.SideTable;

/** What a search of a target's files for erased keys looks at. */
public final class ErasureSearch {
  private final TableSchema target;
  private final ErasedKeys erased;
  private final List<SideTable> sideTables;

  public ErasureSearch(TableName target, Catalog catalog) {
    this.target = Lookup.fullAcidTarget(catalog, target);
    erased = new ErasedKeys(catalog, target);
    sideTables = Arrays.asList(EventMemory.of(catalog, target), RejectedRows.of(catalog, target));
  }

  public TableName target() {
    return target.name();
  }

  /** False if no key of the target was ever erased. */
  public boolean isNeeded() {
    return erased.exists();
  }

  /** The columns whose row_hash128 is a row's digest. */
  public List<Column> digested() {
    Key key = new Key(target, erased.keyNames());
    erased.requireKey(key);
    return key.sorted();
  }

  /** The side tables that know a key by its digest, and may hold its values. */
  public List<TableName> sideTables() {
    return sideTables.stream()
        .filter(SideTable::exists)
        .map(SideTable::name)
        .collect(Collectors.toList());
  }
}
