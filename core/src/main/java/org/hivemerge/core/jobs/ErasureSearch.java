package org.hivemerge.core.jobs;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.hivemerge.core.columns.Key;
import org.hivemerge.core.columns.Lookup;
import org.hivemerge.core.columns.Stamps;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.sidetables.ErasedKeys;
import org.hivemerge.core.sidetables.EventTable;
import org.hivemerge.core.sidetables.RejectedRows;
import org.hivemerge.core.sidetables.SideTable;

/** What a search of a target's files for erased keys looks at. */
public final class ErasureSearch {
  private final TableSchema target;
  private final ErasedKeys erased;
  private final SideTable rejected;
  private final List<SideTable> sideTables;

  public ErasureSearch(TableName target, Catalog catalog) {
    this.target = Lookup.writableTarget(catalog, target);
    erased = new ErasedKeys(catalog, this.target);
    rejected = RejectedRows.of(catalog, this.target);
    sideTables = Arrays.asList(EventTable.of(catalog, this.target), rejected);
  }

  public TableName target() {
    return target.name();
  }

  public TableSchema targetSchema() {
    return target;
  }

  /** False if no key of the target was ever erased. */
  public boolean isNeeded() {
    return erased.hasLists();
  }

  public ErasedKeys erased() {
    return erased;
  }

  /** Its rows without a readable key could be anyone's. */
  public Optional<TableName> rejected() {
    return Optional.of(rejected).filter(SideTable::exists).map(SideTable::name);
  }

  /** The columns whose row_hash128 is a row's digest. */
  public List<Column> digested() {
    return key().sorted();
  }

  /** That by which the keys were erased. */
  public Key key() {
    Key key = new Key(target, erased.keyNames());
    erased.requireKey(key);
    return key;
  }

  /** Names a place whose rejected rows could be anyone's. */
  public static String withKeylessRows(String place) {
    return place + " (rows without a readable key)";
  }

  /** Names a folder that is no part of its table. */
  public static String unchecked(String folder) {
    return folder + " (not checked)";
  }

  /** Takes the number of digests, and the places whose files hold one or could not be checked. */
  public static Map<String, Object> status(long digests, List<String> places) {
    Map<String, Object> values = new LinkedHashMap<>();
    values.put("erased_keys", digests);
    values.put("left_the_disk", places.isEmpty());
    values.put("still_in", Messages.list(places));
    return values;
  }

  /**
   * The status of some keys alone. A key that was never erased could come back, and so has not
   * left.
   *
   * @param erasedAt the time of each key's erasure, which is empty if it has had none
   */
  public Map<String, Object> receipt(List<String> erasedAt, List<String> places, Instant now) {
    List<String> times =
        erasedAt.stream().filter(time -> !time.isEmpty()).sorted().collect(Collectors.toList());

    Map<String, Object> values = status(times.size(), places);
    values.put(
        "left_the_disk", places.isEmpty() && !times.isEmpty() && times.size() == erasedAt.size());
    values.put("listed_keys", (long) erasedAt.size());
    values.put("erased_at", times.isEmpty() ? "" : times.get(times.size() - 1));
    values.put("checked_at", Stamps.textOf(now));
    values.put("checked", Messages.list(tables()));
    return values;
  }

  /** The target, and then its {@link #sideTables}. */
  public List<TableName> tables() {
    List<TableName> tables = new ArrayList<>(sideTables());
    tables.add(0, target());
    return tables;
  }

  /** The side tables that know a key by its digest, and may hold its values. */
  public List<TableName> sideTables() {
    return sideTables.stream()
        .filter(SideTable::exists)
        .map(SideTable::name)
        .collect(Collectors.toList());
  }
}
