package org.hivemerge.udf.session;

import java.security.SecureRandom;
import java.time.Instant;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.ledger.Resumption;
import org.hivemerge.core.ledger.StepRecord;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.plan.Findings;
import org.hivemerge.core.plan.MergePlan;
import org.hivemerge.core.plan.Phase;
import org.hivemerge.core.plan.Step;
import org.hivemerge.core.plan.WorkTables;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.hooks.SessionException;
import org.jspecify.annotations.Nullable;

/**
 * Takes a session through merge.hql. Each stage binds the statements that the script's next lines
 * run, so a statement exists only once the checks before it have passed.
 */
public final class MergeRun {
  /** The calls of merge_phase, in their order. */
  public enum Stage {
    PREPARE,
    JUDGE,
    FETCH,
    APPLY,
    /** Called by the write itself. */
    WRITE,
    /** A script may leave it out, and then looks for no duplicates after the write. */
    VERIFY,
    /** Called by the statement that prints the counts. */
    REPORT,
    /** Clears up at any time. */
    FINISH;

    public static @Nullable Stage named(String name) {
      for (Stage stage : values()) {
        if (Findings.label(stage).equals(name)) {
          return stage;
        }
      }
      return null;
    }

    /** A condition that is true, and enters this stage while it compiles. */
    private String call() {
      return "merge_phase('" + Findings.label(this) + "') = '" + FINISHED + "'";
    }

    private boolean follows(String reached) {
      if (this == PREPARE) {
        return reached.equals("new");
      }
      Stage last = named(reached);
      return compareTo(APPLY) > 0
          ? last == APPLY || last == VERIFY
          : last == values()[ordinal() - 1];
    }
  }

  private static final SecureRandom RANDOM = new SecureRandom();
  private static final String FINISHED = "finished";
  private static final String STOPPED = "stopped";

  private static final String PHASE = "phase";
  private static final String PROGRESS = "progress";
  private static final String ID = "id";
  private static final String START = "start";
  private static final String SCHEMAS = "schemas";
  private static final String OVERLAPPED = "overlapped";
  private static final String OPTIONS = "option.";

  private final SessionState session;
  private final RunVariables variables;
  private final SessionSettings settings;
  private final SessionCatalog catalog;
  private final MergeStep step;

  public MergeRun(SessionState session) {
    this.session = session;
    variables = new RunVariables(session.getHiveVariables());
    settings = new SessionSettings(session.getConf(), variables);
    catalog = new SessionCatalog(session);
    step = new MergeStep(session, variables);
  }

  /**
   * Does a stage's work and returns a line of progress. Hive compiles a call several times, even
   * after an error, so a repeat gives the same answer and does nothing.
   */
  public String enter(Stage stage) {
    String reached = variables.get(PHASE);
    if (stage == Stage.FINISH || (stage == Stage.REPORT && reached.isEmpty())) {
      cleanUp();
      return FINISHED;
    }
    if (reached.equals(STOPPED)) {
      throw new MergeStopped(variables.get(PROGRESS), null);
    }
    if (reached.equals(Findings.label(stage))) {
      return variables.get(PROGRESS);
    }
    try {
      if (!stage.follows(reached)) {
        throw new Refusal(
            ErrorCode.MERGE_BAD_OPTION,
            "merge_phase was called out of turn. Run merge.hql from its first line.");
      }
      return work(stage);
    } catch (Refusal | SessionException e) {
      throw stop(stage, String.valueOf(e.getMessage()), e);
    } catch (RuntimeException e) {
      // Hive compiles once more after an error, and would then report only the missing options.
      throw stop(stage, e.toString(), e);
    }
  }

  private String work(Stage stage) {
    switch (stage) {
      case PREPARE:
        return bind(stage, begin(), EnumSet.allOf(Step.class));
      case WRITE:
        write().claim(catalog.isPartitioned(options().target()), step);
        return FINISHED;
      case VERIFY:
        return bind(stage, verify(), EnumSet.of(Step.APPLY, Step.RECHECK));
      case REPORT:
        complete();
        cleanUp();
        return FINISHED;
      default:
        return bind(stage, step.needsPlan() ? resume(stage) : skipped(), EnumSet.allOf(Step.class));
    }
  }

  private Phase begin() {
    cleanUp();
    variables.putAll(
        OPTIONS, new SessionOptions(session.getHiveVariables(), session.getConf()).take());
    long id = RANDOM.nextLong();
    variables.put(ID, Long.toString(id));
    variables.put(START, Long.toString(Instant.now().toEpochMilli()));
    MergeOptions options = options();
    step.open(options, "untitled-" + Long.toHexString(id));
    MergePlan plan = step.wasDone() ? planToCompareBatches(options) : plan();
    if (plan == null) {
      step.skipWithoutPlan();
      return skipped();
    }
    variables.put(SCHEMAS, Integer.toString(plan.schemaFingerprint()));
    return plan.prepare();
  }

  /** Returns null if there is no batch to compare, because the run itself has moved on from it. */
  private @Nullable MergePlan planToCompareBatches(MergeOptions options) {
    Set<TableName> sources = catalog.tablesBehind(options.source());
    if (!step.needsPlan()
        || sources.isEmpty()
        || sources.contains(options.target())
        || step.laterStepChanged(sources)) {
      return null;
    }
    try {
      return plan();
    } catch (Refusal targetWasAltered) {
      if (step.laterStepChanged(Collections.singleton(options.target()))) {
        return null;
      }
      throw targetWasAltered;
    }
  }

  private Phase resume(Stage stage) {
    MergePlan plan = plan();
    plan.requireSchemaFingerprint(Integer.parseInt(variables.get(SCHEMAS)));
    if (stage == Stage.JUDGE) {
      return plan.judge();
    }
    Findings findings = findings();
    if (step.wasDone()) {
      step.requireSameBatch(findings);
      return skipped();
    }
    if (stage == Stage.FETCH) {
      return plan.fetch(findings);
    }
    Phase apply = plan.apply(findings, Stage.WRITE.call(), Stage.REPORT.call());
    step.count(findings);
    if (apply.statements().containsKey(Step.APPLY)) {
      write().expect();
    }
    return apply;
  }

  private Phase skipped() {
    StepRecord done = step.record();
    return Phase.reporting(Resumption.skipped(done), done, Stage.REPORT.call());
  }

  private Phase verify() {
    if (!write().confirm()) {
      return Phase.idle("Finished");
    }
    variables.put(OVERLAPPED, "true");
    return plan().recheck();
  }

  private void complete() {
    write().confirm();
    if (!variables.get(OVERLAPPED).isEmpty()) {
      try {
        plan().requireNoDuplicates(findings());
      } catch (Refusal duplicates) {
        step.failed();
        throw duplicates;
      }
    }
    step.done();
  }

  private MergeOptions options() {
    Instant start = Instant.ofEpochMilli(Long.parseLong(variables.get(START)));
    return new MergeOptions(variables.getAll(OPTIONS), catalog.currentDatabase(), start);
  }

  private MergePlan plan() {
    return new MergePlan(options(), catalog, workTables());
  }

  private TargetWrite write() {
    return new TargetWrite(session, variables, options().target());
  }

  private Findings findings() {
    return catalog.readFindings(workTables().summary());
  }

  private WorkTables workTables() {
    return new WorkTables(catalog.currentDatabase(), Long.parseLong(variables.get(ID)));
  }

  private String bind(Stage stage, Phase phase, Set<Step> slots) {
    // Hive has no empty statement.
    String nothing = "USE `" + catalog.currentDatabase() + "`";
    for (Step slot : slots) {
      variables.put(Findings.label(slot), phase.statements().getOrDefault(slot, nothing));
    }
    settings.restore();
    settings.apply(phase.settings());
    variables.put(PHASE, Findings.label(stage));
    variables.put(PROGRESS, phase.progress());
    return phase.progress();
  }

  private MergeStopped stop(Stage stage, String reason, Exception cause) {
    String message = Messages.oneLine(reason);
    // Hive compiles a failed statement once more, and reports only the second error. Hive 3 needs
    // the
    // write's tables for that. Hive 4 reads the variable anew, and would fail on the write without
    // CBO.
    if (stage == Stage.WRITE) {
      variables.put(Findings.label(Step.APPLY), "SELECT " + stage.call());
    } else {
      cleanUp();
      if (stage == Stage.REPORT) {
        variables.put(Findings.label(Step.REPORT), "SELECT " + stage.call());
      }
    }
    variables.put(PHASE, STOPPED);
    variables.put(PROGRESS, message);
    return new MergeStopped(message, cause);
  }

  /** Also clears up after an earlier merge whose statement failed, which had no chance to. */
  private void cleanUp() {
    settings.restore();
    variables.clear();
    catalog.dropWorkTables();
  }
}
