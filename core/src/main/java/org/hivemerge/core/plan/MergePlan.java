package org.hivemerge.core.plan;

import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.ledger.StepRecord;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.timeline.Edit.Action;
import org.jspecify.annotations.Nullable;

/**
 * The planner: turns options and two schemas into statements. They come in four phases, and each
 * later one is handed out only once the findings so far allow it. A step left out is not needed.
 */
public final class MergePlan {
  private final MergeOptions options;
  private final TableSchema source;
  private final Target target;
  private final Batch batch;
  private final WorkTables work;
  private final Settings settings;

  /** Checks the options against the tables, and throws a {@link Refusal} if they do not fit. */
  public MergePlan(MergeOptions options, Catalog catalog, WorkTables work) {
    this.options = options;
    this.work = work;
    TableSchema targetTable = existing(catalog, Option.TARGET, options.target());
    source = existing(catalog, Option.SOURCE, options.source());
    target = new Target(targetTable, options);
    batch = new Batch(source, Pairing.pair(source, target), work);
    settings = new Settings(target, catalog.checksConstraintsTooEarly(options.target()));
  }

  /** Copies the source in the target's types, unless it can be read in place. */
  public Phase prepare() {
    Target.History history = target.history();
    Map<Step, String> steps = new EnumMap<>(Step.class);
    putIfNeeded(steps, Step.COPY, batch.copyStatement());
    String kind = history == null ? "type 1" : "type 2, as of " + history.asOfText;
    return new Phase(
        "Merging " + source + " into " + target.table() + " as " + kind,
        steps,
        settings.forCasts());
  }

  /** Gives each key its verdict. */
  public Phase judge() {
    JudgeSql sql = new JudgeSql(target, batch, work);
    Map<Step, String> steps = new EnumMap<>(Step.class);
    steps.put(Step.CREATE_SUMMARY, sql.createSummary());
    steps.put(Step.CREATE_WANTED, sql.createWanted());
    steps.put(Step.CREATE_EDITS, sql.createEdits());
    steps.put(Step.JUDGE, sql.judge());
    return new Phase("Comparing keys and hashes", steps, settings.forWorkTables());
  }

  /** Refuses the batch if any key has a problem, and otherwise fetches the rows to write. */
  public Phase fetch(Findings findings) {
    new ProblemReport(source.name(), target, findings).refuseFirstProblem();
    Map<Step, String> steps = new EnumMap<>(Step.class);
    if (!writes(findings)) {
      return new Phase("The batch passed all checks", steps, settings.forWorkTables());
    }
    FetchSql sql = new FetchSql(target, batch, work);
    long rows = findings.keys(Action.ADD);
    putIfNeeded(steps, Step.WIDEN_EDITS, sql.widenEdits());
    if (rows > 0) {
      steps.put(Step.FETCH, sql.fetch(findings.sourceRows(Action.ADD) > rows));
    }
    return new Phase(
        "The batch passed all checks. Fetching " + Messages.count(rows, "row"),
        steps,
        settings.forWorkTables());
  }

  /**
   * Refuses a source that changed between its two reads, and otherwise writes the target.
   *
   * @param finish a condition that is true, with which the report lets its caller clean up
   */
  public Phase apply(Findings findings, String finish) {
    return apply(findings, "", finish);
  }

  /**
   * The same for a caller that must act inside the write's transaction.
   *
   * @param claim a condition that is true, which becomes part of the write
   */
  public Phase apply(Findings findings, String claim, String finish) {
    Map<Step, String> steps = new EnumMap<>(Step.class);
    steps.put(Step.REPORT, Report.select(findings.countInto(StepRecord.EMPTY), finish));
    if (!writes(findings)) {
      String why = options.dryRun() ? "Dry run" : "Nothing changed";
      return new Phase(
          why + ": " + target.table() + " is not written", steps, settings.forTarget());
    }
    if (!findings.fetchedWhatWasJudged()) {
      throw conflict(source + " changed during the merge");
    }
    steps.put(Step.APPLY, new ApplySql(target, work).apply(findings, claim));
    return new Phase(
        "Writing " + Messages.count(findings.changedKeys(), "key") + " to " + target.table(),
        steps,
        settings.forTarget());
  }

  /** Looks at the written keys again, after a write that overlapped with another. */
  public Phase recheck() {
    return new Phase(
        "Another writer changed " + target.table() + " at the same time. Looking for duplicates",
        Collections.singletonMap(Step.RECHECK, new ApplySql(target, work).recheck()),
        settings.forWorkTables());
  }

  /** Throws a {@link Refusal} if that second look found any. */
  public void requireNoDuplicates(Findings findings) {
    new ProblemReport(source.name(), target, findings).reportDoubledKeys();
  }

  /** Differs between two plans if either table was altered in a way that matters. */
  public int schemaFingerprint() {
    StringBuilder schemas = new StringBuilder(source.kind().name());
    for (TableSchema table : new TableSchema[] {source, target.table()}) {
      for (Column column : table.columns()) {
        schemas.append('\n').append(column).append(column.type()).append(column.layout());
      }
    }
    return schemas.toString().hashCode();
  }

  public void requireSchemaFingerprint(int expected) {
    if (schemaFingerprint() != expected) {
      throw conflict(
          "The columns of " + source + " or " + target.table() + " changed during the merge");
    }
  }

  private boolean writes(Findings findings) {
    return !options.dryRun() && findings.changedKeys() > 0;
  }

  private static Refusal conflict(String what) {
    return new Refusal(
        ErrorCode.MERGE_CONFLICT, what + ", and nothing was written. Run the merge again.");
  }

  private static TableSchema existing(Catalog catalog, Option option, TableName name) {
    TableSchema table = catalog.find(name);
    if (table == null) {
      throw option.refuse(
          "is " + name + ", but there is no such table. Check the name and its database.");
    }
    return table;
  }

  private static void putIfNeeded(Map<Step, String> steps, Step step, @Nullable String sql) {
    if (sql != null) {
      steps.put(step, sql);
    }
  }
}
