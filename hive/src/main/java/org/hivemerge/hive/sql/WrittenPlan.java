package org.hivemerge.hive.sql;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.columns.Trust;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.findings.MemoryChange;
import org.hivemerge.core.findings.StagedEdit.Joins;
import org.hivemerge.core.findings.Tally;
import org.hivemerge.core.findings.Total;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Mode;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.options.Syntax;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.text.StatementText;
import org.hivemerge.core.timeline.Edit.Action;
import org.hivemerge.core.timeline.Finding;
import org.hivemerge.core.timeline.Outcome;

/**
 * A merge as a script that people can review. It is merge.hql with its main statements written out,
 * in the form that suits any batch. The same phases check it, so it is as safe.
 */
public final class WrittenPlan {
  /** The variable by which a written plan makes itself known. It holds the plan's fingerprint. */
  public static final String VARIABLE = "hive_merge_plan.fingerprint";

  private static final Pattern CUTS_A_SET = Pattern.compile("--|;");

  private final MergeOptions options;
  private final RunValues values = new RunValues(true);
  private final MergePlan plan;
  private final Map<Slot, String> statements = new EnumMap<>(Slot.class);
  private final StringBuilder text = new StringBuilder();

  public WrittenPlan(MergeOptions options, Catalog catalog, Trust trust, HiveServer server) {
    this.options = options;
    plan =
        new MergePlan(options, catalog, trust, server, WorkTables.ofWrittenPlan(""), null, values);
    if (plan.merge().target().gainsColumns()) {
      throw Option.NEW_COLUMNS.refuse(
          "would add "
              + Messages.list(plan.merge().target().added())
              + ", which a written plan does not do. Add them, and write the plan anew.");
    }
    Map<Slot, String> gathering = plan.gather().statements();
    statements.putAll(gathering);
    statements.putAll(
        plan.judge(gathering.keySet(), RunValues.variable(ExtractsSql.VARIABLE)).statements());
  }

  /**
   * The values of the plan's variables for this run. It refuses a plan for other options or tables.
   */
  public Map<String, String> bindings(String fingerprint) {
    if (!plan.merge().fingerprint().equals(fingerprint)) {
      throw new Refusal(
          ErrorCode.MERGE_SCHEMA_MISMATCH,
          "The options or the columns of "
              + options.source()
              + " or "
              + options.target()
              + " have changed since this plan was written. Write it anew with hive-merge plan.");
    }
    return values.bindings();
  }

  public PhasePlan report() {
    if (options.dryRun()) {
      throw Option.DRY_RUN.refuse("belongs to a run of the plan, and not to its writing.");
    }
    return PhasePlan.reporting(
        "Finished", Report.select(Collections.singletonMap("script", script())));
  }

  String script() {
    Findings any = anyBatch();
    statements.putAll(plan.fetch(any).statements());
    statements.putAll(plan.sideTables().remember(any, "this batch").statements());
    statements.putAll(plan.apply(any).statements());
    String copy = plan.copy().get(Slot.COPY);

    comment(
        "Merges "
            + options.source()
            + " into "
            + options.target()
            + " as type "
            + options.mode().scd()
            + ". Written by hive-merge plan.",
        "It needs Hive Merge's functions, and refuses to run once its options or its tables' columns have changed.",
        "Each merge_phase checks what is known so far, and sets the hive_merge variables below it.");
    options.given().explicit().forEach(this::setOption);
    line("SET hivevar:" + VARIABLE + "=" + plan.merge().fingerprint());
    line(ScriptVersion.FIRST_LINE);
    phase(Phase.PREPARE, "Check the options and the columns.");
    if (copy != null) {
      comment("Copy the source in the target's types, and note what the casts would lose.");
      line(copy);
    }
    phase(Phase.GATHER, "Look the keys up in the target, its past events and its erased keys.");
    write(Slot.GATHER_SOURCE, Slot.GATHER_STORED, Slot.GATHER_EVENTS);
    phase(
        Phase.JUDGE, "Find the new, changed and deleted keys, from keys, hashes and times alone.");
    write(Slot.CREATE_SUMMARY, Slot.CREATE_WANTED, Slot.CREATE_EDITS, Slot.JUDGE);
    boolean hasIds = plan.merge().ids().isPresent();
    if (hasIds) {
      comment("Find the highest version id.");
      leaveToRun(Slot.FIND_IDS);
    }
    phase(
        Phase.INSPECT,
        "Refuse a bad batch. If others have written the target, count its wrong hashes.");
    leaveToRun(Slot.COUNT);
    phase(Phase.FETCH, "Read the whole rows of the new and changed keys.");

    if (hasIds) {
      comment("They go like this, with the highest version id in the place of 0L:");
      show(Slot.FETCH, Slot.FETCH_STORED);
      leaveToRun(Slot.WIDEN_EDITS, Slot.FETCH, Slot.FETCH_STORED);
    } else {
      write(Slot.WIDEN_EDITS, Slot.FETCH, Slot.FETCH_STORED);
    }
    phase(Phase.REMEMBER, "Refuse a source that changed between its two reads.");
    if (options.mode().hasSequence()) {
      comment("Create the table of past events if need be, and note any new ones like this:");
      show(Slot.REMEMBER);
      if (plan.merge().carried().isWhole()) {
        leaveToRun(Slot.UPGRADE_MEMORY);
      }
      leaveToRun(Slot.CREATE_MEMORY, Slot.REMEMBER);
    }
    phase(Phase.RESERVE, "Note the highest of any new version ids, so that none is given twice.");
    leaveToRun(Slot.CREATE_IDS, Slot.RESERVE);
    phase(Phase.REJECT, "Set any bad rows aside.");
    leaveToRun(Slot.CREATE_REJECTED, Slot.REJECT);
    phase(Phase.INHERIT, "After a rename, copy the erased keys to the list of the new name.");
    leaveToRun(Slot.CREATE_ERASED, Slot.SUPPRESS);
    phase(Phase.MEND, "Mend any hashes that others have left wrong.");
    leaveToRun(Slot.MEND);
    phase(
        Phase.APPLY,
        "The only write of the target's values. merge_guard fails it unless each row is as it was when it was compared.",
        "merge_phase('write') keeps other merges out, and switches it off in a dry run or a rerun.");
    write(Slot.APPLY);
    phase(
        Phase.VERIFY,
        "Look for duplicates if another write overlapped, drop old events, and print the counts.");
    leaveToRun(Slot.RECHECK, Slot.BOUND_MEMORY, Slot.PRUNE_MEMORY, Slot.REPORT);
    return text.toString();
  }

  /** Findings that call for every statement and clause that this merge can have. */
  private Findings anyBatch() {
    Target target = plan.merge().target();
    List<Finding> found = new ArrayList<>();
    Collections.addAll(found, Action.ADD, Tally.FETCHED, Action.REMOVE, Joins.ENDED);
    if (options.mode().keepsHistory() && !target.endsByRewriting()) {
      found.add(Action.CLOSE);
    }
    if (target.copiesRows()) {
      Collections.addAll(found, Action.COPY, Tally.FETCHED);
    }
    if (options.mode().hasSequence()) {
      found.add(MemoryChange.REMEMBER);
    }
    if (options.mode() == Mode.TYPE_1_EVENTS) {
      found.add(MemoryChange.FORGET);
    }
    // A source row that is no event of its own is a copy.
    Findings any = new Findings().add(Outcome.INSERT, new Total(1, 1, 0, 0, BigDecimal.ZERO));
    found.forEach(finding -> any.add(finding, Total.ofKeys(1)));
    return any;
  }

  /** Tables get their database, so that the plan runs in any. */
  private void setOption(Option option, String given) {
    String value =
        Messages.oneLine((option.syntax() == Syntax.SQL) ? StatementText.normalize(given) : given);
    if (option == Option.TARGET || option == Option.SOURCE) {
      value = (option == Option.TARGET ? options.target() : options.source()).toString();
    }
    if (!(option.syntax() == Syntax.SQL) && CUTS_A_SET.matcher(value).find()) {
      throw option.refuse(
          "is "
              + Messages.quote(value)
              + ", which a SET in a script would cut short. Make it a property of the target, or give it when the plan runs.");
    }
    line("SET hivevar:" + option + "=" + value);
  }

  private void phase(Phase phase, String... purpose) {
    text.append('\n');
    comment(purpose);
    line(phase.statement());
  }

  private void write(Slot... slots) {
    Arrays.stream(slots)
        .map(statements::get)
        .filter(Objects::nonNull)
        .forEach(statement -> line("\n" + statement));
  }

  private void show(Slot... slots) {
    Arrays.stream(slots)
        .map(statements::get)
        .filter(Objects::nonNull)
        .forEach(statement -> comment(statement.split("\n", -1)));
  }

  private void leaveToRun(Slot... slots) {
    Arrays.stream(slots).forEach(slot -> line(RunValues.variable(slot.label())));
  }

  private void comment(String... lines) {
    Arrays.stream(lines).forEach(line -> text.append("-- ").append(line).append('\n'));
  }

  private void line(String statement) {
    text.append(statement).append(";\n");
  }
}
