package org.hivemerge.core.sidetables;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.hivemerge.core.columns.Key;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.sidetables.SideTableNames.Kind;

/**
 * The table {@code <target>__erased}. It outlives its target, so that no reload brings a key back.
 * This is the list under the target's present name.
 */
public final class ErasedKeys extends SideTable {
  public static final Column DIGEST = new Column("digest", ColumnType.STRING);
  public static final Column ERASED_AT = new Column("erased_at", ColumnType.TIMESTAMP);

  private final List<SideTable> lists = new ArrayList<>();

  public ErasedKeys(Catalog catalog, TableSchema target) {
    super(catalog, Kind.ERASED.nameFor(target.name()));
    new SideTableNames(catalog, target)
        .erasedLists()
        .forEach(name -> lists.add(new SideTable(catalog, name)));
  }

  /** The columns whose row_hash128 is a digest in such a list. */
  public static List<Column> digested(TableSchema target, TableSchema list) {
    return new Key(target, Key.namesIn(list.properties().getOrDefault(KEY, ""))).sorted();
  }

  /** Those that hold the target's erased keys. After a rename, one has its former name. */
  public List<TableName> lists() {
    return lists.stream().map(SideTable::name).collect(Collectors.toList());
  }

  public boolean hasLists() {
    return !lists.isEmpty();
  }

  /** The list under the target's former name, whose keys the next merge or erasure copies. */
  public Optional<TableName> former() {
    return lists().stream().filter(list -> !list.equals(name())).findAny();
  }

  public ErasedKeys requireKey(Key key) {
    for (SideTable list : lists) {
      list.requireKey(
          key,
          "Erased keys would come back. Use the key that they were erased by, or drop that table and erase them by this one.");
    }
    return this;
  }

  /** The names of the columns by which the keys were erased. */
  public List<String> keyNames() {
    return Key.namesIn(lists.get(0).property(KEY));
  }

  public Definition definition(Key key) {
    return define(
        "Digests of erased keys, which merges leave out",
        Collections.singletonMap(KEY, key.signature()),
        DIGEST,
        ERASED_AT);
  }
}
