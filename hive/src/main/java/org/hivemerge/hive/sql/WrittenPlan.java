package org.hivemerge.hive.sql;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.findings.EditKind;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.findings.Joins;
import org.hivemerge.core.findings.Total;
import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.jobs.NewRows;
import org.hivemerge.core.jobs.Pass;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.options.Syntax;
import org.hivemerge.core.rules.Milestones;
import org.hivemerge.core.sidetables.ReservedIds;
import org.hivemerge.core.text.Form;
import org.hivemerge.core.text.StatementText;
import org.hivemerge.core.timeline.Outcome;
import org.hivemerge.hive.client.Outlook;

/**
 * A merge as a script that people can review. It is merge.hql with its main statements written out,
 * in the form that suits any batch. The same phases check it, so it is as safe.
 */
public final class WrittenPlan {
  /** The variable by which a written plan makes itself known. It holds the plan's fingerprint. */
  public static final String VARIABLE = "hive_merge_plan.fingerprint";

  /** The phases whose statements it holds. */
  public static final List<String> WRITTEN =
      Collections.unmodifiableList(
          Arrays.asList("prepare", "mark", "gather", "compare", "fetch", "apply"));

  private static final Pattern CUTS_A_SET = Pattern.compile("--|;");

  private final Merge merge;
  private final MergeOptions options;
  private final RunValues values = new RunValues(true);
  private final Map<String, PhasePlan> plans = new HashMap<>();
  private final StringBuilder text = new StringBuilder();

  public WrittenPlan(Merge merge, ScriptSession session) {
    this.merge = merge;
    options = merge.options();
    if (merge.target().gainsColumns()) {
      throw Option.NEW_COLUMNS.refuse(
          "would add "
              + Messages.list(merge.target().added())
              + ", which a written plan does not do. Add them, and write the plan anew.");
    }
    WRITTEN.forEach(phase -> plans.put(phase, new PhasePlan()));
    Pass pass = merge.pass();
    PassSql sql =
        new PassSql(
            pass, session.catalog(), session.server(), WorkTables.ofWrittenPlan(""), null, values);
    NewRows rows = new NewRows(pass, session.run().token());
    sql.readSource(planOf("prepare"));
    if (pass.listsMilestones()) {
      sql.listMilestones(planOf("mark"));
    }
    if (options.has(Option.TRUNCATE_WHEN)) {
      values.of(
          NarrowSql.TRUNCATES,
          () -> Boolean.toString(pass.concernsOtherKeys(HivePipeline.milestonesOf(pass, session))));
    }
    sql.gather(planOf("gather"), Milestones.NONE);
    sql.compare(
        planOf("compare"),
        values.of(
            "rule", () -> Sql.text(pass.rule(HivePipeline.milestonesOf(pass, session)).toString())),
        Milestones.NONE,
        table ->
            planOf("gather").receipts().stream()
                .map(Form::toString)
                .anyMatch(Receipts.ofWorkTable(table).toString()::equals));
    sql.fetch(
        planOf("fetch"), rows, anyBatch(), () -> values.of("highest_id", () -> highestId(session)));
    sql.apply(planOf("apply"), rows, anyBatch());
  }

  /** The values of the plan's variables by now. It refuses a plan for other options or tables. */
  public Map<String, String> bindings(String fingerprint) {
    if (!merge.fingerprint().equals(fingerprint)) {
      throw Refusal.of(
          ErrorCode.MERGE_SCHEMA_MISMATCH,
          "The options or the columns of "
              + options.source()
              + " or "
              + options.target()
              + " have changed since this plan was written. Write it anew with hive-merge plan.");
    }
    return values.bindings();
  }

  /** Gives a phase the settings of the written statements. Returns false if there are none. */
  public boolean takeOver(String phase, PhasePlan plan) {
    plan.under(planOf(phase).settings());
    return !planOf(phase).statements().isEmpty();
  }

  public String script() {
    comment(
        "Merges "
            + options.source()
            + " into "
            + options.target()
            + " as type "
            + options.mode().scd()
            + ". Written by hive-merge plan.",
        "It needs Hive Merge's functions, and refuses to run once its options or its tables' columns have changed.",
        "Each phase checks what is known so far, and sets the hive_merge variables below it.");
    options.given().explicit().forEach(this::setOption);
    line("SET hivevar:" + VARIABLE + "=" + merge.fingerprint());
    line(ScriptVersion.FIRST_LINE);
    phase(
        "prepare",
        0,
        "Check the options and the columns. If need be, copy the source in the target's types.");
    phase("mark", 0, "List any stacked extracts or truncations.");
    phase("gather", 0, "Look the keys up in the target and its past events.");
    phase(
        "compare", 0, "Find the new, changed and deleted keys, from keys, hashes and times alone.");
    phase(
        "inspect",
        2,
        "Refuse a bad batch. Find the highest version id, and count any wrong hashes.");
    phase("fetch", 0, "Read the whole rows of the new and changed keys.");
    phase(
        "remember",
        3,
        "Refuse a source that changed between its two reads, and note any new events.");
    phase("reserve", 2, "Note the highest of any new version ids, so that none is given twice.");
    phase("reject", 2, "Set any bad rows aside.");
    phase("inherit", 2, "After a rename, copy the erased keys to the list of the new name.");
    phase("mend", 1, "Mend any hashes that others have left wrong.");
    phase(
        "apply",
        0,
        "The only write of the target's values. merge_guard fails it unless each row is as it was when it was compared.",
        "merge_phase('write') keeps other merges out, and switches it off in a dry run or a rerun.");
    phase("prune", 2, "Drop any old events.");
    phase("verify", 1, "Look for duplicates if another write overlapped, and print the counts.");
    line(Outlook.line(PhaseCalls.REPORT));
    return text.toString();
  }

  private static String highestId(ScriptSession session) {
    return Sql.literal(
        session.contents().exists(session.workTables().summary())
            ? ReservedIds.highestTaken(session.findings())
            : 0L);
  }

  /** Findings that call for every statement and clause that this merge can have. */
  private Findings anyBatch() {
    // A source row that is no event of its own is a copy.
    Findings any = new Findings().add(Outcome.INSERT, new Total(1, 1, 0, 0, BigDecimal.ZERO));
    Stream.of(EditKind.ADD, EditKind.REMOVE, Joins.ENDED).forEach(finding -> any.count(finding, 1));
    any.count(
        EditKind.END, options.mode().keepsHistory() && !merge.target().endsByRewriting() ? 1 : 0);
    any.count(EditKind.COPY, merge.target().copiesRows() ? 1 : 0);
    return any;
  }

  /** Tables get their database, so that the plan runs in any. */
  private void setOption(Option option, String given) {
    boolean isSql = option.syntax() == Syntax.SQL;
    String value = Messages.oneLine(isSql ? StatementText.normalize(given) : given);
    if (option == Option.TARGET || option == Option.SOURCE) {
      value = (option == Option.TARGET ? options.target() : options.source()).toString();
    }
    if (!isSql && CUTS_A_SET.matcher(value).find()) {
      throw option.refuse(
          "is "
              + Messages.quote(value)
              + ", which a SET in a script would cut short. Make it a property of the target, or give it when the plan runs.");
    }
    line("SET hivevar:" + option + "=" + value);
  }

  /** Takes the number of lines whose statements are left to the run. */
  private void phase(String phase, int lines, String... purpose) {
    text.append('\n');
    comment(purpose);
    line(phase.equals(WRITTEN.get(0)) ? PhaseCalls.enter("merge") : Outlook.line("enter_" + phase));
    PhasePlan.linesOf(phase, lines).forEach(name -> line(Outlook.line(name)));
    plans
        .getOrDefault(phase, new PhasePlan())
        .statements()
        .forEach(statement -> line("\n" + statement));
  }

  private PhasePlan planOf(String phase) {
    return Objects.requireNonNull(plans.get(phase));
  }

  private void comment(String... lines) {
    Arrays.stream(lines).forEach(line -> text.append("-- ").append(line).append('\n'));
  }

  private void line(String statement) {
    text.append(statement).append(";\n");
  }
}
