package org.hivemerge.hive.sql;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.values.Losses;

/** What merge_verdict gets to know of each key, and the columns of the narrow rows that tell it. */
final class FactsSql {
  private final Merge merge;
  private final BatchSql batch;
  private final FoldedSql folded;
  private final RunValues runValues;

  /** The columns that the sides have in common, with their types. */
  private final Map<String, Object> columns = new LinkedHashMap<>();

  /** What merge_verdict gets of each key, by name. */
  private final Map<String, String> aggregates = new LinkedHashMap<>();

  /** What it gets besides, the same for every key. */
  private final Map<String, String> constants = new LinkedHashMap<>();

  FactsSql(
      Merge merge,
      TargetSql target,
      BatchSql batch,
      BatchKeysSql keys,
      FoldedSql folded,
      RunValues runValues,
      boolean namesPartitions) {
    this.merge = merge;
    this.batch = batch;
    this.folded = folded;
    this.runValues = runValues;
    constants.put("scd", Integer.toString(merge.mode().scd()));
    constants.putAll(target.versions().facts(merge.options().datesBatch()));
    addFeatures();
    addHashesAndTimes();
    if (merge.mode().hasSequence()) {
      addVersionsAndEvents("events");
      addBounds();
    } else if (merge.target().takesBatchesInTurn()) {
      addVersionsAndEvents("batch_rows");
    } else {
      addVersions("source_hash IS NULL");
    }
    if (namesPartitions && target.partitions().exist()) {
      columns.put("stored_in", "STRING");
      aggregates.put("partitions", "collect_set(stored_in)");
    }
    if (target.partitions().haveText()) {
      columns.put("goes_to", "STRING");
      aggregates.put("new_partitions", "collect_set(goes_to)");
    }
    // An event shows a delete by its hash.
    addFlag("deletes", batch.hasDeletes() && !columns.containsKey("event_hash"));
    addFlag("erased", looksForErased());
    addFlag("covered", keys.isCovered().isPresent());
    aggregates.putAll(folded.aggregates());
  }

  /**
   * The arguments of named_struct that make merge_verdict's facts from a row of {@link
   * #aggregates}.
   *
   * @param extracts the SQL for the list of a stack's extracts
   */
  List<String> arguments(String extracts) {
    List<String> facts = new ArrayList<>();
    if (merge.options().isStack()) {
      facts.add("'extracts', " + extracts);
    }
    constants.forEach((name, value) -> facts.add(Sql.text(name) + ", " + value));
    aggregates.keySet().forEach(name -> facts.add(Sql.text(name) + ", " + name));
    return facts;
  }

  /** The select list that sums a key's narrow rows up. */
  List<String> aggregates() {
    return Sql.each(aggregates.entrySet(), fact -> fact.getValue() + " AS " + fact.getKey());
  }

  /** The select list of one side, which has NULL in the columns that it gives no value. */
  List<String> columns(Slot side, Map<String, String> values) {
    List<String> selected =
        Sql.each(
            columns.entrySet(),
            column ->
                values.getOrDefault(column.getKey(), Sql.nullOf(column.getValue()))
                    + " AS "
                    + column.getKey());
    selected.addAll(folded.columns(side));
    return selected;
  }

  /** The same for a side that is in a work table. */
  List<String> columnsOfGathered(Slot side) {
    List<String> selected = new ArrayList<>(Collections.singleton("*"));
    selected.addAll(folded.columns(side));
    return selected;
  }

  /** A written plan must also honour the erasures that come after it. */
  boolean looksForErased() {
    return merge.erased().hasLists() || runValues.areVariables();
  }

  private void addFeatures() {
    Target roles = merge.target();
    addSwitch("rewrites", roles.endsByRewriting());
    addSwitch("stores_starts", roles.takesStartsInTurn());
    addSwitch("numbers_versions", merge.ids().isPresent());
    addSwitch("rejects", merge.rejected().isPresent());
    addSwitch("whole_rows", merge.carried().isWhole());
    if (merge.carried().exist()) {
      constants.put("cell_roles", Sql.text(merge.carried().roles()));
    }
  }

  private void addSwitch(String name, boolean isOn) {
    if (isOn) {
      constants.put(name, "true");
    }
  }

  private void addHashesAndTimes() {
    columns.put("source_hash", "BIGINT");
    columns.put("stored_hash", "BIGINT");
    columns.put("stored_from", timeType());
    columns.put("stored_to", timeType());
    aggregates.put("source_rows", "count(source_hash)");
    aggregates.put("least_hash", "min(source_hash)");
    aggregates.put("greatest_hash", "max(source_hash)");
    if (batch.canLose()) {
      columns.put("loss", "STRING");
      aggregates.put("loss", "min(loss)");
      aggregates.put(
          "lossy_columns",
          "collect_set(regexp_replace(loss, " + Sql.text(Losses.VALUES) + ", ''))");
    }
  }

  private void addVersions(String isStored) {
    String more = "";
    if (JudgeSql.hasIdsAndValues(merge)) {
      columns.put("stored_id", "BIGINT");
      columns.put("cells", "BINARY");
      more = ", stored_id, cells";
    }
    aggregates.put(
        "versions",
        "collect_list(IF("
            + isStored
            + ",\n  struct(stored_hash, stored_from, stored_to"
            + more
            + "), NULL))");
  }

  private void addVersionsAndEvents(String fact) {
    String isStored = "source_hash IS NULL AND event_order IS NULL";
    addVersions(isStored);
    columns.put("event_hash", "BIGINT");
    columns.put("event_time", timeType());
    columns.put("event_order", "STRING");
    columns.put("event_batch", "STRING");
    aggregates.put(
        fact,
        "collect_list(IF("
            + isStored
            + ", NULL,\n  struct(event_hash, event_time, event_order, event_batch"
            + (merge.carried().exist() ? ", cells" : "")
            + ")))");
  }

  private void addBounds() {
    if (merge.options().datesBatch()) {
      constants.put(
          "absence",
          runValues.of(
              "absence", () -> Sql.text(merge.batch().sequence().absence(merge.options().asOf()))));
    }
    constants.put("oldest", runValues.of("oldest", () -> Sql.text(merge.memory().oldestOrder())));
    Target roles = merge.target();
    if (roles.wasEdited() || runValues.areVariables()) {
      constants.put("edited", runValues.of("edited", () -> Boolean.toString(roles.wasEdited())));
      constants.put(
          "unfinished",
          runValues.of("unfinished", () -> Sql.text(roles.trust().unfinishedBatches())));
    }
  }

  private void addFlag(String name, boolean needed) {
    if (needed) {
      columns.put(name, "BOOLEAN");
      aggregates.put(name, "max(" + name + ")");
    }
  }

  private ColumnType timeType() {
    return merge.target().timeType();
  }
}
