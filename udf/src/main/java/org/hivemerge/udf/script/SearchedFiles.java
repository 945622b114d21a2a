package org.hivemerge.udf.script;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.hivemerge.core.hash.Digest;
import org.hivemerge.core.jobs.ErasureSearch;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.hive.scripts.Script;
import org.hivemerge.hive.session.HiveTables;
import org.hivemerge.hive.sql.ScriptSession;
import org.hivemerge.hive.sql.Sql;
import org.hivemerge.udf.erasure.CompactionUnit;
import org.hivemerge.udf.erasure.FileSearch;

/** Searches a target and its side tables for the digests that the script has copied, once. */
final class SearchedFiles implements ScriptSession.ErasedFiles {
  private static final String DIGESTS = "search.digests";
  private static final String PLACES = "search.place.";
  private static final String DOUBTS = "search.doubt.";

  private final ScriptState state;
  private final ErasureSearch sought;

  SearchedFiles(ScriptState state) {
    this.state = state;
    sought = new ErasureSearch(state.target(), state.catalog());
  }

  @Override
  public void requireRights() {
    sought.tables().forEach(state.catalog()::requireCompact);
  }

  @Override
  public long compact() {
    requireRights();
    List<CompactionUnit> places = search();
    places.forEach(CompactionUnit::requestMajorCompaction);
    return places.size();
  }

  @Override
  public Map<String, Object> status(boolean isReceipt) {
    List<String> places = Sql.each(search(), CompactionUnit::toString);
    places.addAll(new TreeSet<>(state.notes.getAll(DOUBTS).values()));
    return isReceipt
        ? sought.receipt(new ArrayList<>(copiedDigests().values()), places, state.start())
        : ErasureSearch.status(Long.parseLong(state.notes.get(DIGESTS)), places);
  }

  /**
   * Anyone can set the variables, so each use asks for the rights, and only these tables' places
   * count.
   */
  List<CompactionUnit> search() {
    sought.tables().forEach(state.catalog()::requireSelect);
    if (state.notes.get(DIGESTS).isEmpty()) {
      Set<String> digests = Collections.emptySet();
      if (sought.isNeeded()) {
        digests = copiedDigests().keySet();
        // After an erasure's own delete, no erased key is in a row that queries can see.
        search(digests, state.script().equals(Optional.of(Script.ERASE_STATUS)));
      }
      state.notes.put(DIGESTS, Integer.toString(digests.size()));
    }
    return state.notes.getAll(PLACES).values().stream()
        .sorted()
        .flatMap(text -> sought.tables().stream().map(table -> CompactionUnit.in(table, text)))
        .filter(Objects::nonNull)
        .collect(Collectors.toList());
  }

  private void search(Set<String> digests, boolean everywhere) {
    FileSearch files = new FileSearch(state.session.getConf(), digests, everywhere);
    List<Column> key = sought.digested();
    files.byKey(sought.target(), key).forEach(place -> note(PLACES, place.toString()));
    for (TableName side : sought.sideTables()) {
      files.byDigest(side).forEach(place -> note(PLACES, place.toString()));
    }
    for (CompactionUnit place :
        sought
            .rejected()
            .map(table -> files.withoutKey(table, key))
            .orElse(Collections.emptyList())) {
      note(
          everywhere ? DOUBTS : PLACES,
          everywhere ? ErasureSearch.withKeylessRows(place.toString()) : place.toString());
    }
    if (everywhere) {
      for (TableName table : sought.tables()) {
        HiveTables.strayFolders(table, state.session.getConf())
            .forEach(folder -> note(DOUBTS, ErasureSearch.unchecked(folder)));
      }
    }
  }

  private void note(String group, String place) {
    state.notes.put(group + Digest.of(place), place);
  }

  /** For a receipt, each has the time of its erasure, if it has had one. */
  private Map<String, String> copiedDigests() {
    Map<String, String> times = new HashMap<>();
    for (String entry : state.contents().texts(state.workTables().digests())) {
      String[] parts = entry.split(" ", 2);
      times.put(parts[0], parts.length > 1 ? parts[1] : "");
    }
    return times;
  }
}
