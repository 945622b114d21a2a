package org.hivemerge.hive.sql;

import static org.hivemerge.core.findings.Summaries.add;
import static org.hivemerge.hive.sql.HiveWarehouse.WORK;

import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.hivemerge.core.adoption.TargetDesign;
import org.hivemerge.core.findings.Erasable;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.findings.MemoryChange;
import org.hivemerge.core.findings.StagedEdit.Joins;
import org.hivemerge.core.findings.StoredHash;
import org.hivemerge.core.findings.Tally;
import org.hivemerge.core.findings.Undoable;
import org.hivemerge.core.jobs.Erasure;
import org.hivemerge.core.jobs.ErasureSearch;
import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.jobs.Period;
import org.hivemerge.core.jobs.Rehash;
import org.hivemerge.core.jobs.Rollback;
import org.hivemerge.core.ledger.Rollbacks;
import org.hivemerge.core.options.GivenOptions;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.timeline.Edit.Action;
import org.hivemerge.core.timeline.Finding;
import org.hivemerge.core.timeline.Outcome;
import org.hivemerge.core.timeline.Problem;

/**
 * The progress, settings and statements of a script's phases, for a batch that changes all that it
 * can.
 */
final class Transcript {

  private final HiveWarehouse warehouse;

  private final StringBuilder text = new StringBuilder();
  private Map<String, String> settings = Map.of();

  Transcript(HiveWarehouse warehouse) {
    this.warehouse = warehouse;
  }

  String merge() {

    MergePlan plan = warehouse.plan();
    Merge merge = plan.merge();
    Findings findings = findingsOf(merge);
    text.append("-- fingerprint ").append(merge.fingerprint()).append('\n');
    text.append("-- watches ")
        .append(
            merge.watched().stream()
                .map(table -> table + (merge.reads(table) ? "" : " (new)"))
                .sorted()
                .toList())
        .append('\n');
    show("prepare", plan.prepare());
    show("gather", plan.gather());
    show("judge", plan.judge(plan.gather().statements().keySet(), "'P50011. 1970-01-01'"));
    show("inspect", plan.inspect(findings, merge.distrustsHashes()));
    show("fetch", plan.fetch(findings));
    show("remember", plan.sideTables().remember(findings, "monday"));
    merge.ids().ifPresent(ids -> show("reserve", plan.sideTables().reserve(findings)));
    merge.rejected().ifPresent(rows -> show("reject", plan.sideTables().reject(findings)));
    // By now, the target has its new columns.
    warehouse.tables.put("tgt", merge.target().table());
    MergePlan later = warehouse.plan();
    merge.erased().former().ifPresent(list -> show("inherit", later.sideTables().inherit()));
    if (merge.distrustsHashes()) {
      show("mend", later.mend(add(findings, StoredHash.WRONG_HASH, 3, 0, 0)));
    }
    show("apply", later.apply(findings));
    show("verify", later.verify(true));
    return text.toString();
  }

  String tinyJudge() {
    warehouse.settings.put("hive.mapjoin.smalltable.filesize", "25000000");
    warehouse.bytes.putAll(Map.of("src", 1000L, WORK.batch().table(), 1000L, "tgt", 100_000L));
    MergePlan plan = warehouse.plan();
    show("judge", plan.judge(plan.gather().statements().keySet(), ""));
    return text.toString();
  }

  String writtenPlan() {
    WrittenPlan plan = new WrittenPlan(warehouse.options(), warehouse, warehouse.trust, warehouse);
    text.append(plan.script()).append("\n-- A run binds:\n");
    new TreeMap<>(plan.bindings(warehouse.merge().fingerprint()))
        .forEach(
            (name, value) ->
                text.append("-- " + name + ": " + value.replace("\n", "\n-- ") + "\n"));
    return text.toString();
  }

  String erasure() {
    ErasePlan plan = new ErasePlan(new Erasure(warehouse.given(), warehouse), warehouse, WORK);
    Findings findings = new Findings();
    add(findings, Erasable.KEYS, 4, 0, 0);
    add(findings, Erasable.ROWS, 3, 0, 0);
    add(findings, Erasable.EVENTS, 2, 0, 0);
    add(findings, Erasable.KNOWN, 1, 0, 0);
    show("list", plan.prepare());
    show("count", plan.count());
    show("suppress", plan.suppress(findings, Instant.EPOCH));
    show("forget", plan.forget(findings));
    show("delete", plan.delete(findings));
    show(
        "search",
        SearchPlan.prepare(new ErasureSearch(warehouse.given().target(), warehouse), WORK));
    show("compact", ErasePlan.report(findings, 2));
    show("readmit", plan.readmit(findings));
    show("status", SearchPlan.report(ErasureSearch.status(4, List.of("db.tgt city=oslo"))));
    return text.toString();
  }

  String erasureBy(String predicate) {
    Map<String, String> variables =
        Map.of("merge.target", "tgt", "merge.key", "id", "merge.where", predicate);
    Erasure erasure =
        new Erasure(new GivenOptions(variables, "db", table -> Map.of(), Option.WHERE), warehouse);
    ErasePlan plan = new ErasePlan(erasure, warehouse, WORK);
    Findings findings = add(new Findings(), Erasable.KEYS, 1, 0, 0);
    show("list", plan.prepare());
    show("suppress", plan.suppress(findings, Instant.EPOCH));
    show("discard", plan.discard(findings));
    show("delete", plan.delete(findings));
    return text.toString();
  }

  String rehash() {
    RehashPlan plan =
        new RehashPlan(
            new Rehash(warehouse.options(), warehouse, warehouse.trust),
            warehouse,
            warehouse,
            WORK);
    Findings findings = add(new Findings(), Tally.COUNTED, 3, 0, 0);
    show("compare", plan.count());

    show("rehash", plan.update(findings));
    return text.toString();
  }

  /** The end of a diff, whose earlier phases are a merge's, and the start of changes.hql. */
  String review() {
    Merge merge = warehouse.merge();
    ReviewPlan plan = new ReviewPlan(merge.options(), merge.target(), warehouse, warehouse, WORK);
    Findings findings = findingsOf(merge);

    show("diff_list", plan.listEdits(merge, findings));
    show("show", plan.show(true, false, Set.of()));
    show("changes", plan.listRecorded(Period.ofChanges(sinceFebruary(), warehouse)));
    return text.toString();
  }

  String rollback() {
    RollbackPlan plan = rollbackPlan();
    Findings findings = add(new Findings(), Tally.STORED_ID, 7, 0, 0);
    EnumSet.range(Undoable.UNDONE_KEYS, Undoable.FORGOTTEN_EVENTS)
        .forEach(count -> add(findings, count, 2, 0, 0));
    show("rollback", plan.find());
    show("rollback_count", plan.count());
    show("rollback_reserve", plan.reserve(findings));
    show("rollback_note", plan.note(findings));
    TableSchema target = warehouse.tables.get("tgt");
    Map<String, String> noted = Map.of(Rollbacks.propertyFor(Instant.EPOCH), "2026-02-01");
    warehouse.tables.put(
        "tgt", new TableSchema(target.name(), target.kind(), target.columns(), noted, 0));
    show("rollback_apply", rollbackPlan().apply(findings));
    show("rollback_forget", plan.forget(findings));
    return text.toString();
  }

  String check() {
    show("check", new CheckPlan(warehouse.options(), warehouse, warehouse).audit(List.of()));
    return text.toString();
  }

  String init() {
    TargetDesign design = new TargetDesign(warehouse.options(), warehouse.tables.get("src"));
    return TargetDdl.create(design.newTable(List.of("city"), design.deleteMarkers(List.of()), null))
        + ";\n\n"
        + TargetDdl.setProperties(
            warehouse.given().target(),
            design.properties(design.inferredFor(warehouse.tables.get("tgt"))))
        + ";\n";
  }

  private RollbackPlan rollbackPlan() {
    return new RollbackPlan(new Rollback(sinceFebruary(), warehouse), warehouse, warehouse, WORK);
  }

  private MergeOptions sinceFebruary() {
    Map<String, String> variables = new HashMap<>(warehouse.variables);
    variables.put("merge.since", "2026-02-01");
    return new MergeOptions(
        new GivenOptions(variables, "db", table -> Map.of(), Option.SINCE), Instant.EPOCH);
  }

  private static Findings findingsOf(Merge merge) {
    List<Finding> found =
        new ArrayList<>(
            List.of(
                Outcome.INSERT,
                Outcome.UPDATE,
                Outcome.DELETE,
                Action.ADD,
                Action.REMOVE,
                Tally.FETCHED));
    found.addAll(
        switch (merge.mode()) {
          case TYPE_1 -> List.of();
          case TYPE_2 -> List.of(Joins.ENDED);
          case TYPE_1_EVENTS ->
              List.of(MemoryChange.REMEMBER, MemoryChange.REMEMBER, MemoryChange.FORGET);
          case TYPE_2_EVENTS -> List.of(MemoryChange.REMEMBER, MemoryChange.REMEMBER, Joins.START);
        });
    if (merge.mode().keepsHistory() && !merge.target().endsByRewriting()) {
      found.add(Action.CLOSE);
    }
    if (merge.target().copiesRows()) {
      found.addAll(List.of(Action.COPY, Tally.FETCHED));
    }
    merge.ids().ifPresent(ids -> found.addAll(List.of(Tally.STORED_ID, Tally.NEW_ID)));

    Findings findings = new Findings();
    found.forEach(finding -> add(findings, finding, 1, 2, 0));
    if (merge.rejected().isPresent()) {
      add(findings, Problem.NULL_KEY, 1, 1, 0);
      add(findings, Tally.REJECTED, 1, 1, 0);
    }
    findings.addExample(Tally.PARTITION, "oslo");
    return findings;
  }

  private void show(String name, PhasePlan phase) {
    text.append("\n-- ").append(name).append(": ").append(phase.progress()).append('\n');
    if (!phase.statements().isEmpty()) {
      showChangedSettings(new TreeMap<>(phase.settings()));
    }
    new TreeMap<>(phase.statements())
        .forEach(
            (slot, statement) -> {
              text.append("\n-- ").append(slot.label());
              if (slot == phase.writeSlot()) {
                text.append(phase.write().changesRows() ? " writes " : " may write ")
                    .append(phase.write().table());
              }
              text.append('\n').append(statement).append(";\n");
            });
  }

  private void showChangedSettings(Map<String, String> next) {
    settings.keySet().stream()
        .filter(name -> !next.containsKey(name))
        .forEach(name -> text.append("RESET " + name + ";\n"));
    next.forEach(
        (name, value) ->
            text.append(
                value.equals(settings.get(name)) ? "" : "SET " + name + "=" + value + ";\n"));
    settings = next;
  }
}
