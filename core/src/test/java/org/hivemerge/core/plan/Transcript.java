package org.hivemerge.core.plan;

import static org.hivemerge.core.plan.Plans.add;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.hivemerge.core.options.MergeOptions;

/**
 * The progress, settings and statements of a script's phases, for a batch that changes all that it
 * can.
 */
final class Transcript {
  private static final String WRITE = "merge_phase('write') = 'finished'";
  private static final String REPORT = "merge_phase('report') = 'finished'";
  private static final String RIVALS = "merge_phase('rivals') = 'found'";

  private final Warehouse warehouse;
  private final WorkTables work = new WorkTables("db", 1);
  private final StringBuilder text = new StringBuilder();
  private Map<String, String> settings = Map.of();

  Transcript(Warehouse warehouse) {
    this.warehouse = warehouse;
  }

  String merge() {
    MergeOptions options = warehouse.options();
    MergePlan plan = new MergePlan(options, warehouse, work);
    Findings findings = findingsOf(options, plan);
    text.append("-- fingerprint ").append(plan.fingerprint()).append('\n');
    text.append("-- watches ")
        .append(
            plan.watched().stream()
                .map(table -> table + (plan.reads(table) ? "" : " (new)"))
                .sorted()
                .toList())
        .append('\n');
    show("prepare", plan.prepare());
    show("gather", plan.gather());
    show("judge", plan.judge(plan.gather().statements().keySet()));
    show("sample", plan.sample(findings));
    show("fetch", plan.fetch(findings));
    show("remember", plan.remember(findings, "monday", WRITE));
    // By now, the target has its new columns.
    warehouse.tables.put("tgt", plan.target().table());
    MergePlan later = new MergePlan(options, warehouse, work);
    show("apply", later.apply(findings, WRITE, REPORT, RIVALS));
    show("verify", later.verify(true, WRITE));
    return text.toString();
  }

  String writtenPlan() {
    WrittenPlan plan = new WrittenPlan(warehouse.options(), warehouse);
    text.append(plan.script()).append("\n-- A run binds:\n");
    new TreeMap<>(plan.bindings(new MergePlan(warehouse.options(), warehouse, work).fingerprint()))
        .forEach(
            (name, value) ->
                text.append("-- " + name + ": " + value.replace("\n", "\n-- ") + "\n"));
    return text.toString();
  }

  String erasure() {
    ErasePlan plan = new ErasePlan(warehouse.given(), warehouse, work);
    Findings findings = new Findings();
    add(findings, "keys", 4, 0, null);
    add(findings, "rows", 3, 0, null);
    add(findings, "events", 2, 0, null);
    add(findings, "known", 1, 0, null);
    show("list", plan.prepare());
    show("count", plan.count());
    show("suppress", plan.suppress(findings, Instant.EPOCH, WRITE));
    show("forget", plan.forget(findings, WRITE));
    show("delete", plan.delete(findings, WRITE));
    show("search", new SearchPlan(warehouse.given().target(), warehouse, work).prepare());
    show("compact", ErasePlan.report(findings, 2, REPORT));
    show("readmit", plan.readmit(findings, WRITE, REPORT));
    show("status", SearchPlan.report(4, List.of("db.tgt city=oslo"), REPORT));
    return text.toString();
  }

  String rehash() {
    RehashPlan plan = new RehashPlan(warehouse.options(), warehouse, work);
    Findings findings = add(new Findings(), "counted", 3, 0, null);
    show("compare", plan.count());
    show("remap", plan.remap(findings, WRITE));
    show("rehash", plan.update(findings, WRITE, REPORT));
    return text.toString();
  }

  String check() {
    show("check", new CheckPlan(warehouse.options(), warehouse).audit(REPORT));
    return text.toString();
  }

  String init() {
    TargetDesign design = new TargetDesign(warehouse.options(), warehouse.tables.get("src"));
    return design.create(List.of("city"), design.deleteMarkers(List.of()), null)
        + ";\n\n"
        + design.keepOptions(design.inferredFor(warehouse.tables.get("tgt")))
        + ";\n";
  }

  private static Findings findingsOf(MergeOptions options, MergePlan plan) {
    Findings findings = new Findings();
    for (String finding :
        List.of("insert", "update", "delete", "add", "remove", "fetched", "wrong_hash")) {
      add(findings, finding, 1, 2, null);
    }
    if (options.keepsHistory()) {
      add(findings, options.sequence().isEmpty() ? "ended" : "start", 1, 0, null);
      add(findings, "close", plan.target().history().endsByRewriting() ? 0 : 1, 0, null);
    }
    if (plan.target().copiesRows()) {
      add(add(findings, "copy", 1, 0, null), "fetched", 1, 0, null);
    }
    if (!options.sequence().isEmpty()) {
      add(add(findings, "remember", 2, 0, null), "forget", options.keepsHistory() ? 0 : 1, 0, null);
    }
    findings.addExample("partition", "oslo");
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
              text.append("\n-- ").append(Findings.label(slot));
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
