package org.hivemerge.hive.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hivemerge.core.findings.Summaries.add;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;
import org.hivemerge.core.adoption.TargetDesign;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.findings.Count;
import org.hivemerge.core.findings.EditKind;
import org.hivemerge.core.findings.Erasable;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.findings.Joins;
import org.hivemerge.core.findings.StoredHash;
import org.hivemerge.core.findings.Undoable;
import org.hivemerge.core.jobs.Job;
import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.timeline.Finding;
import org.hivemerge.core.timeline.Outcome;
import org.hivemerge.core.timeline.Problem;
import org.hivemerge.hive.client.Outlook;
import org.hivemerge.hive.scripts.PhaseChain;
import org.hivemerge.hive.scripts.Script;

/**
 * The progress, settings and statements of a shipped script, for a batch that changes all that it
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
    Merge merge = warehouse.merge();
    text.append("-- fingerprint ").append(merge.fingerprint()).append('\n');
    text.append("-- watches ")
        .append(
            merge.watched().stream()
                .map(table -> table + (merge.reads(table) ? "" : " (new)"))
                .sorted()
                .toList())
        .append('\n');
    return of(Script.MERGE, findingsOf(merge));
  }

  String tinyComparison() {
    warehouse.settings.put("hive.mapjoin.smalltable.filesize", "25000000");
    warehouse.bytes.putAll(
        Map.of("src", 1000L, HiveWarehouse.WORK.batch().table(), 1000L, "tgt", 100_000L));
    show("compare", "tiny", warehouse.compare());
    return text.toString();
  }

  String writtenPlan() {
    WrittenPlan plan =
        new WrittenPlan(warehouse.merge(), new PretendedSession(warehouse, new Findings()));
    text.append(plan.script()).append("\n-- A run binds:\n");
    new TreeMap<>(plan.bindings(warehouse.merge().fingerprint()))
        .forEach(
            (name, value) ->
                text.append("-- " + name + ": " + value.replace("\n", "\n-- ") + "\n"));
    return text.toString();
  }

  String erasure() {
    Findings findings = new Findings();
    Map.of(Erasable.KEYS, 4, Erasable.ROWS, 3, Erasable.EVENTS, 2, Erasable.KNOWN, 1)
        .forEach(findings::count);
    Map<String, String> variables = Map.copyOf(warehouse.variables);
    if (!warehouse.tables.containsKey("tgt__erased") || variables.containsKey("merge.where")) {
      return of(Script.ERASE, findings);
    }
    of(Script.ERASE, findings);
    of(Script.READMIT, findings);
    warehouse.variables.remove("merge.source");
    return of(Script.ERASE_STATUS, findings);
  }

  String review() {
    of(Script.DIFF, findingsOf(warehouse.merge()));
    warehouse.set("since=2026-02-01");
    return of(Script.CHANGES, new Findings());
  }

  String rollback() {
    Findings findings = add(new Findings(), Count.STORED_ID, 7, 0, 0);
    EnumSet.range(Undoable.UNDONE_KEYS, Undoable.FORGOTTEN_EVENTS)
        .forEach(count -> findings.count(count, 2));
    findings.count(EditKind.REMOVE, 2);
    findings.count(
        new Target(warehouse.tables.get("tgt"), warehouse.options()).endsByRewriting()
            ? EditKind.COPY
            : EditKind.END,
        2);
    findings.count(Count.FETCHED, findings.keys(EditKind.COPY));
    findings.count(EditKind.FORGET, warehouse.tables.containsKey("tgt__events") ? 2 : 0);
    warehouse.set("since=2026-02-01");
    return of(Script.ROLLBACK, findings);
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

  /** Each phase's statements must have their lines in the script, in their order. */
  String of(Script script, Findings findings) {
    PretendedSession session = new PretendedSession(warehouse, findings);
    Job job = new PhaseChain(script, session).job;
    job.announce();
    job.open();
    assertThat(linesOf(script))
        .filteredOn(line -> line.contains("merge_phase") || line.contains("enter_"))
        .containsExactlyElementsOf(
            Stream.concat(
                    Stream.of(PhaseCalls.enter(script.label())),
                    job.phases().stream().skip(1).map(phase -> Outlook.line("enter_" + phase.name)))
                .toList());
    for (PhaseChain chain = new PhaseChain(script, session);
        !chain.next().equals(PhaseCalls.REPORT);
        chain = new PhaseChain(script, session)) {
      PhasePlan plan = chain.follow("USE db");
      String phase = PhaseChain.phaseIn(session.notes);
      assertThat(linesOf(script))
          .containsSubsequence(
              Stream.concat(
                      PhasePlan.linesOf(phase, plan.statements().size()).stream(),
                      Stream.of(PhaseCalls.REPORT))
                  .map(Outlook::line)
                  .toList());
      show(phase, chain.progress(), plan);
      pretendToRun(plan, session);
    }
    return text.append("\n").append(session.notes.get(PhaseCalls.REPORT)).append(";\n").toString();
  }

  static Findings findingsOf(Merge merge) {
    List<Finding> found =
        new ArrayList<>(
            List.of(
                Outcome.INSERT,
                Outcome.UPDATE,
                Outcome.DELETE,
                EditKind.ADD,
                EditKind.REMOVE,
                Count.FETCHED));
    found.addAll(
        switch (merge.mode()) {
          case TYPE_1 -> List.of();
          case TYPE_2 -> List.of(Joins.ENDED);
          case TYPE_1_EVENTS -> List.of(EditKind.REMEMBER, EditKind.REMEMBER, EditKind.FORGET);
          case TYPE_2_EVENTS -> List.of(EditKind.REMEMBER, EditKind.REMEMBER, Joins.VERSION);
        });
    if (merge.mode().keepsHistory() && !merge.target().endsByRewriting()) {
      found.add(EditKind.END);
    }
    if (merge.target().copiesRows()) {
      found.addAll(List.of(EditKind.COPY, Count.FETCHED));
    }
    if (merge.target().distrustsHashes()) {
      found.addAll(List.of(StoredHash.STORED_ROWS, StoredHash.WRONG_HASH));
    }
    merge.ids().ifPresent(ids -> found.addAll(List.of(Count.STORED_ID, Count.NEW_ID)));
    Findings findings = new Findings();
    found.forEach(finding -> add(findings, finding, 1, 2, 0));
    if (merge.rejected().isPresent()) {
      add(findings, Problem.NULL_KEY, 1, 1, 0);
      add(findings, Count.REJECTED, 1, 1, 0);
    }
    findings.addExample(Count.PARTITION, "oslo");
    return findings;
  }

  private void pretendToRun(PhasePlan plan, PretendedSession session) {
    for (String statement : plan.statements()) {
      Matcher created = Pattern.compile("CREATE TEMPORARY TABLE `db`.`(\\w+)`").matcher(statement);
      if (created.lookingAt()) {
        session.workTables.add(new TableName("db", created.group(1)));
      }
      if (statement.startsWith("CREATE TABLE IF NOT EXISTS `db`.`tgt__erased`")) {
        GoldenSqlTest.withErasedKeys(warehouse);
      }
      if (statement.startsWith("ALTER TABLE `db`.`tgt` ADD COLUMNS")) {
        warehouse.tables.put("tgt", warehouse.merge().target().table());
      }
    }
    if (plan.write() != null) {
      session.commitWrite();
    }
  }

  private static List<String> linesOf(Script script) {
    return Assertions.linesOf(Path.of("../scripts", script.label().replace('_', '-') + ".hql"))
        .stream()
        .filter(line -> !line.startsWith("--"))
        .map(line -> line.replace(";", ""))
        .toList();
  }

  private void show(String phase, String progress, PhasePlan plan) {
    text.append("\n-- ").append(phase).append(": ").append(progress).append('\n');
    if (!plan.statements().isEmpty()) {
      showChangedSettings(new TreeMap<>(plan.settings()));
    }
    if (plan.write() != null) {
      text.append(plan.write().changesRows() ? "-- writes " : "-- may write ")
          .append(plan.write().table())
          .append('\n');
    }
    plan.statements().forEach(statement -> text.append('\n').append(statement).append(";\n"));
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
