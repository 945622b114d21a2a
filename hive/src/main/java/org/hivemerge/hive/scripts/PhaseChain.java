package org.hivemerge.hive.scripts;

import java.util.List;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.hivemerge.core.commit.Notes;
import org.hivemerge.core.commit.Write;
import org.hivemerge.core.jobs.Job;
import org.hivemerge.core.jobs.MergeJob;
import org.hivemerge.core.jobs.Phase;
import org.hivemerge.core.text.Form;
import org.hivemerge.hive.client.Outlook;
import org.hivemerge.hive.sql.HivePipeline;
import org.hivemerge.hive.sql.PhaseCalls;
import org.hivemerge.hive.sql.PhasePlan;
import org.hivemerge.hive.sql.Receipts;
import org.hivemerge.hive.sql.Report;
import org.hivemerge.hive.sql.ScriptSession;
import org.hivemerge.hive.sql.Sql;
import org.hivemerge.hive.sql.WrittenPlan;

/**
 * Takes a script's job through its phases, and binds each one's statements to the script's lines.
 * So a statement exists only once the checks before it have passed. One call passes all phases that
 * have nothing to run, because a small batch would spend a fifth of its time on such calls.
 */
public final class PhaseChain {
  /** The script's first line puts its version here, and the phases then say how far it has come. */
  public static final String REACHED = "phase";

  private static final String IN = "in ";
  private static final String ENTER = "enter_";
  private static final String RECEIPTS = "receipt.";

  public final Job job;
  private final ScriptSession session;
  private final Notes notes;
  private final HivePipeline pipeline;
  private final List<Phase> phases;
  private final List<String> names;
  private final StringJoiner progress = new StringJoiner(". ").setEmptyValue("Finished");

  public PhaseChain(Script script, ScriptSession session) {
    this.session = session;
    notes = session.notes;
    pipeline = new HivePipeline(session);
    job = script.job(session, pipeline);
    phases = job.phases();
    names = Sql.each(phases, phase -> phase.name);
  }

  /** The last phase that has been entered, or the empty text if no script is running. */
  public static String phaseIn(Notes notes) {
    return notes.get(REACHED).startsWith(IN) ? notes.get(REACHED).substring(IN.length()) : "";
  }

  /** The name of the phase that is due. After the last one, the report is. */
  public String next() {
    int next = names.indexOf(phaseIn(notes)) + 1;
    return next < names.size() ? names.get(next) : PhaseCalls.REPORT;
  }

  /** Lets the script's lines call each phase that no chain passes. */
  public void bindCalls() {
    names.forEach(name -> notes.put(ENTER + name, PhaseCalls.enter(name)));
  }

  /** Refuses to go on unless the statements that have been handed out have run, but for a write. */
  public void requireReceipts() {
    new TreeMap<>(notes.getAll(RECEIPTS))
        .forEach(
            (line, receipt) ->
                Receipts.require(
                    line.substring(line.indexOf('.') + 1), new Form(receipt), session));
  }

  /**
   * Enters the phase that is due, and goes on to the first that has statements.
   *
   * @param idle the statement for a line that has nothing to run
   */
  public PhasePlan follow(String idle) {
    for (int place = names.indexOf(next()); ; place++) {
      String name = names.get(place);
      String line = phases.get(place).run();
      if (!line.isEmpty()) {
        progress.add(line.replaceFirst("\\.$", ""));
      }
      PhasePlan plan = pipeline.endPhase();
      notes.put(REACHED, IN + name);
      boolean isLast = place + 1 == names.size();
      if (isWrittenOut(name, plan) || !plan.statements().isEmpty() || isLast) {
        bind(name, plan, idle);
        // Beeline's --force exits by the last line, so that one must fail until it has a result.
        notes.put(
            PhaseCalls.REPORT,
            isLast ? Report.last(job.result()) : PhaseCalls.bare(PhaseCalls.REPORT));
        return plan;
      }
      notes.put(ENTER + names.get(place + 1), idle);
    }
  }

  /** That of all phases on the way. */
  public String progress() {
    return progress.toString();
  }

  /** A written plan has statements of its own, which run whatever the phase has found. */
  private boolean isWrittenOut(String phase, PhasePlan plan) {
    if (session.writtenPlan().isEmpty()
        || !(job instanceof MergeJob)
        || !WrittenPlan.WRITTEN.contains(phase)) {
      return false;
    }
    WrittenPlan written = new WrittenPlan(((MergeJob) job).merge(), session);
    written.bindings(session.writtenPlan()).forEach(notes::put);
    return written.takeOver(phase, plan);
  }

  private void bind(String phase, PhasePlan plan, String idle) {
    names.forEach(
        name ->
            PhasePlan.linesOf(name, PhasePlan.MOST_STATEMENTS)
                .forEach(line -> notes.put(line, idle)));
    notes.removeAll(RECEIPTS);
    Form outlook =
        Form.EMPTY.with(REACHED, phase).withFlag(Outlook.SKIPPED, session.commit.wasDone());
    List<String> lines = PhasePlan.linesOf(phase, plan.statements().size());
    for (int i = 0; i < lines.size(); i++) {
      Form receipt = plan.receipts().get(i);
      notes.put(lines.get(i), plan.statements().get(i));
      notes.put(RECEIPTS + i + "." + lines.get(i), receipt.toString());
      if (Receipts.addsColumnTo(session.target(), receipt)) {
        outlook = outlook.with(Outlook.COLUMNS, lines.get(i));
      }
    }
    Write write = plan.write();
    if (write != null) {
      session.commit.expect(write);
    }
    notes.put(
        Outlook.NOTE,
        outlook
            .with(Outlook.ROWS, write != null && write.kind() == Write.Kind.TARGET ? phase : null)
            .toString());
  }
}
