package org.hivemerge.core.jobs;

import java.util.List;
import org.hivemerge.core.columns.Key;
import org.hivemerge.core.columns.Lookup;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.sidetables.ErasedKeys;
import org.hivemerge.core.sidetables.EventMemory;
import org.hivemerge.core.sidetables.SideTable;

/** What a search of a target's files for erased keys looks at. */
public final class ErasureSearch {
  private final TableSchema target;
  private final ErasedKeys erased;
  private final SideTable memory;

  public ErasureSearch(TableName target, Catalog catalog) {
    this.target = Lookup.fullAcidTarget(catalog, target);
    erased = new ErasedKeys(catalog, target);
    memory = EventMemory.of(catalog, target);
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

  public SideTable memory() {
    return memory;
  }
}
