package org.hivemerge.udf.session;

import java.security.SecureRandom;
import java.time.Instant;
import java.util.Map;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.plan.Findings;
import org.hivemerge.core.plan.MergePlan;
import org.hivemerge.core.plan.Phase;
import org.hivemerge.core.plan.Step;
import org.hivemerge.core.plan.WorkTables;
import org.jspecify.annotations.Nullable;

/**
 * Takes a session through merge.hql. Each stage binds the statements that the script's next lines
 * run, so a statement exists only once the checks before it have passed.
 */
public final class MergeRun {
  /** The calls of merge_phase, in their order. */
  public enum Stage {
    PREPARE("new"),
    JUDGE("prepare"),
    FETCH("judge"),
    APPLY("fetch"),
    FINISH("apply");

    private final String follows;

    Stage(String follows) {
      this.follows = follows;
    }

    public static @Nullable Stage named(String name) {
      for (Stage stage : values()) {
        if (Findings.label(stage).equals(name)) {
          return stage;
        }
      }
      return null;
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
  private static final String OPTIONS = "option.";

  private final RunVariables variables;
  private final SessionOptions options;
  private final SessionSettings settings;
  private final SessionCatalog catalog;

  public MergeRun(SessionState session) {
    variables = new RunVariables(session.getHiveVariables());
    options = new SessionOptions(session.getHiveVariables(), session.getConf());
    settings = new SessionSettings(session.getConf(), variables);
    catalog = new SessionCatalog(session);
  }

  /**
   * Does a stage's work and returns a line of progress. Hive compiles a call several times, even
   * after an error, so a repeat gives the same answer and does nothing.
   */
  public String enter(Stage stage) {
    String reached = variables.get(PHASE);
    if (stage == Stage.FINISH) {
      cleanUp();
      return FINISHED;
    }
    if (reached.equals(STOPPED)) {
      throw new MergeStopped(variables.get(PROGRESS), null);
    }
    if (!reached.equals(Findings.label(stage))) {
      try {
        if (!reached.equals(stage.follows)) {
          throw new Refusal(
              ErrorCode.MERGE_BAD_OPTION,
              "merge_phase was called out of turn. Run merge.hql from its first line.");
        }
        bind(stage, stage == Stage.PREPARE ? begin() : resume(stage));
      } catch (Refusal | SessionException e) {
        throw stop(String.valueOf(e.getMessage()), e);
      } catch (RuntimeException e) {
        // Hive compiles once more after an error, and would then report only the missing options.
        throw stop(e.toString(), e);
      }
    }
    return variables.get(PROGRESS);
  }

  private Phase begin() {
    cleanUp();
    variables.putAll(OPTIONS, options.take());
    variables.put(ID, Long.toString(RANDOM.nextLong()));
    variables.put(START, Long.toString(Instant.now().toEpochMilli()));
    MergePlan plan = plan();
    variables.put(SCHEMAS, Integer.toString(plan.schemaFingerprint()));
    return plan.prepare();
  }

  private Phase resume(Stage stage) {
    MergePlan plan = plan();
    plan.requireSchemaFingerprint(Integer.parseInt(variables.get(SCHEMAS)));
    if (stage == Stage.JUDGE) {
      return plan.judge();
    }
    Findings findings = catalog.readFindings(workTables().summary());
    return stage == Stage.FETCH
        ? plan.fetch(findings)
        : plan.apply(findings, "merge_phase('finish') = '" + FINISHED + "'");
  }

  private MergePlan plan() {
    Instant start = Instant.ofEpochMilli(Long.parseLong(variables.get(START)));
    return new MergePlan(
        new MergeOptions(variables.getAll(OPTIONS), catalog.currentDatabase(), start),
        catalog,
        workTables());
  }

  private WorkTables workTables() {
    return new WorkTables(catalog.currentDatabase(), Long.parseLong(variables.get(ID)));
  }

  private void bind(Stage stage, Phase phase) {
    // Hive has no empty statement.
    String nothing = "USE `" + catalog.currentDatabase() + "`";
    Map<Step, String> statements = phase.statements();
    for (Step step : Step.values()) {
      variables.put(Findings.label(step), statements.getOrDefault(step, nothing));
    }
    settings.restore();
    settings.apply(phase.settings());
    variables.put(PHASE, Findings.label(stage));
    variables.put(PROGRESS, phase.progress());
  }

  private MergeStopped stop(String reason, Exception cause) {
    String message = Messages.oneLine(reason);
    cleanUp();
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
