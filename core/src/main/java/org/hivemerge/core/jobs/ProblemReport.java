package org.hivemerge.core.jobs;

import static org.hivemerge.core.error.ErrorCode.MERGE_BAD_TARGET;
import static org.hivemerge.core.error.ErrorCode.MERGE_DUPLICATE_KEY;
import static org.hivemerge.core.error.ErrorCode.MERGE_LOSSY_CAST;
import static org.hivemerge.core.error.ErrorCode.MERGE_NULL_KEY;
import static org.hivemerge.core.error.ErrorCode.MERGE_STALE_BATCH;

import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.findings.Count;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.options.Limits;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.rules.MergeRule;
import org.hivemerge.core.schema.ColumnType.Kind;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.sidetables.SideTableNames;
import org.hivemerge.core.timeline.Finding;
import org.hivemerge.core.timeline.Problem;
import org.hivemerge.core.values.Losses;

/** Words the problems that the rule has found in the data. */
final class ProblemReport {
  private final TableName source;
  private final Target target;
  private final Findings findings;
  private final MergeOptions options;
  private final Merge merge;

  ProblemReport(Merge merge, Findings findings) {
    this.merge = merge;
    this.options = merge.options();
    this.source = options.source();
    this.target = merge.target();
    this.findings = findings;
  }

  void refuseFirstProblem() {
    long rejected = findings.rejectedRows();
    // A key that is set aside stays as it is, and so would outlive a truncation.
    boolean setsAside =
        rejected > 0
            && !findings.has(Count.TRUNCATION)
            && options.mayReject(rejected, findings.sourceRows());
    for (Problem problem : Problem.values()) {
      if (findings.keys(problem) > 0 && !(setsAside && problem.isOfBatchAlone())) {
        throw rejected == 0 || setsAside
            ? refusal(problem)
            : refusal(problem).followedBy(whyNoneIsSetAside());
      }
    }
    if (options.isSnapshot()) {
      refuseDeletesBesideUnreadableKeys();
    }
  }

  private String whyNoneIsSetAside() {
    return findings.has(Count.TRUNCATION)
        ? Option.MAX_REJECTED + " does not cover a batch with a truncation."
        : String.format(
            "%s of its %s rows would be rejected, but %s allows %s.",
            findings.rejectedRows(),
            findings.sourceRows(),
            Option.MAX_REJECTED,
            options.rejectable());
  }

  /** A row that is set aside spares its key, but only if the merge can tell which key that is. */
  private void refuseDeletesBesideUnreadableKeys() {
    boolean deletes =
        findings.keys(Count.ABSENT) > 0
            || findings.extracts().values().stream().anyMatch(extract -> extract.keys() > 0);
    if (deletes && (findings.keys(Count.REJECTED_NULL_KEY) > 0 || hasLossyKey())) {
      throw refusal(findings.keys(Problem.NULL_KEY) > 0 ? Problem.NULL_KEY : Problem.LOSSY_CAST)
          .followedBy(
              Option.MAX_REJECTED
                  + " does not cover a row whose key is unreadable here, because the snapshot would delete keys, and the row may belong to one of them.");
    }
  }

  private boolean hasLossyKey() {
    return merge.batch().casts().stream()
        .filter(cast -> target.key().columns().contains(cast.target()))
        .anyMatch(cast -> Losses.concern(findings.examples(Count.LOSSY_COLUMN), cast.label()));
  }

  /** For the second look at the written keys, after the write overlapped with another. */
  void reportDoubledKeys() {
    if (findings.keys(Count.DOUBLED) > 0) {
      throw Refusal.of(
          ErrorCode.MERGE_DUPLICATE_WRITTEN,
          String.format(
              "Another writer added rows at the same time as the merge, and %s now has more than one open row for %s. Delete the surplus rows, as repair.hql does, and run the merge again.",
              target.table(), keys(Count.DOUBLED)));
    }
  }

  private Refusal refusal(Problem problem) {
    switch (problem) {
      case LOSSY_CAST:
        return lossyCast();
      case NULL_KEY:
        return Refusal.of(
            MERGE_NULL_KEY,
            String.format(
                "%s has %s in the key of %s%s. Fill in the key, or leave those rows"
                    + " out through a view.",
                source,
                target.key().columns().stream().anyMatch(key -> key.type().kind() == Kind.FLOATING)
                    ? "NULL, NaN or -0.0"
                    : "a NULL",
                Messages.count(findings.total(problem).sourceRows(), "row"),
                examples(problem)));
      case DUPLICATE_KEY:
        return Refusal.of(
            MERGE_DUPLICATE_KEY,
            String.format(
                "%s has different rows%s for %s. Keep one row for each key, name more columns in %s, or order the rows by %s.",
                source,
                options.isStack() ? " in one extract" : "",
                keys(problem),
                Option.KEY,
                Option.SEQUENCE));
      case NULL_STORED_HASH:
        return Refusal.of(
            MERGE_BAD_TARGET,
            String.format(
                "%s has a NULL in its column %s for %s. Fill it in with a rehash.",
                target.table(), target.hash(), keys(problem)));
      case TWO_OPEN_ROWS:
        return twoOpenRows();
      case STALE:
        return stale();
      case CHANGED_BETWEEN_SNAPSHOTS:
        return inexact(
            problem,
            "the history has a change before the next snapshot, or the row lay outside the "
                + Option.SCOPE);
      case OVERWRITTEN_SINCE:
        return inexact(
            problem,
            "the earlier values of the columns in "
                + Option.OVERWRITE
                + " or "
                + Option.OVERWRITE_ALL
                + " are gone");
      case HIDDEN_ARRIVAL:
        return inexact(problem, Option.FIRST_FROM + " hides when the first row came");
      default:
        return refusalOfEvents(problem);
    }
  }

  private Refusal refusalOfEvents(Problem problem) {
    String sequence = Messages.list(options.timing());
    TableName memory = merge.sideTables().of(SideTableNames.Kind.EVENTS);
    switch (problem) {
      case NULL_SEQUENCE:
        return Refusal.of(
            ErrorCode.MERGE_NULL_SEQUENCE,
            String.format(
                "%s has a NULL in its sequence (%s) for %s. Fill it in, or leave those rows out through a view.",
                source, sequence, keys(problem)));
      case SEQUENCE_TIE:
        return Refusal.of(
            ErrorCode.MERGE_SEQUENCE_TIE,
            String.format(
                "%s has an event that differs from another with the same sequence (%s), in this batch or an earlier one, for %s. Correct it, or add a tie-break column to %s.",
                source, sequence, keys(problem), Option.SEQUENCE));
      case NUMBERS_AS_TEXT:
        return (options.isStack() ? Option.SNAPSHOT_BY : Option.SEQUENCE)
            .refuse(
                String.format(
                    "(%s) holds numbers as text in %s, where '10' comes before '9', for %s. In a view, cast that column or split it into its numbers, and drop %s if it exists.",
                    sequence, source, keys(problem), memory));
      case OVERLAP:
        return Refusal.of(
            MERGE_BAD_TARGET,
            String.format(
                "%s has versions that overlap or lack their %s for %s, so no change can be placed among them. Correct those rows.",
                target.table(), target.history().validFrom(), keys(problem)));
      case TOO_LONG_A_PAST:
        return Refusal.of(
            ErrorCode.MERGE_UNSUPPORTED,
            String.format(
                "%s, %s and %s together have more than %s events and versions for %s. Leave such a key out through a view, or delete its old versions and set %s.",
                source,
                target.table(),
                memory,
                Limits.EVENTS_AND_VERSIONS,
                keys(problem),
                Option.OLDEST_EVENT));
      case TOO_OLD:
        return Refusal.of(
            MERGE_STALE_BATCH,
            String.format(
                "%s has events before %s for %s. By %s, %s reaches back no further. Leave them out through a view.",
                source,
                Messages.quote(merge.memory().oldestEvent()),
                keys(problem),
                Option.OLDEST_EVENT,
                memory));
      case UNFINISHED:
        return Refusal.of(
            ErrorCode.MERGE_CONFLICT,
            String.format(
                "%s lacks the values of earlier events for %s. Run that batch again, alone or together with this one. If that batch is lost, drop %s instead.",
                target.table(), keys(problem), memory));
      default:
        throw new AssertionError(problem);
    }
  }

  private Refusal lossyCast() {
    String examples = String.join("; ", findings.examples(Problem.LOSSY_CAST));
    String advice =
        examples.contains("hold 'null'")
            ? "The text null is how Sqoop writes NULL: import with --null-string '\\\\N'"
                + " --null-non-string '\\\\N', or set TBLPROPERTIES"
                + " ('serialization.null.format'='null') on the source."
            : "Correct the values, convert them in a view, or widen the column.";
    return Refusal.of(
        MERGE_LOSSY_CAST,
        String.format(
            "%s has values that %s would not keep as they are: %s. %s",
            source,
            target.table(),
            options.is(Option.SHOW_KEYS)
                ? examples + otherLossyColumns(examples)
                : String.join("; ", findings.examples(Count.LOSSY_COLUMN)),
            advice));
  }

  private String otherLossyColumns(String examples) {
    return findings.examples(Count.LOSSY_COLUMN).stream()
        .filter(column -> !examples.contains(column))
        .map(column -> "; also in " + column)
        .collect(Collectors.joining());
  }

  private Refusal twoOpenRows() {
    boolean keepsHistory = target.mode().keepsHistory();
    String rows = keepsHistory ? "open row (by " + target.history().validTo() + ")" : "row";
    return Refusal.of(
        MERGE_BAD_TARGET,
        String.format(
            "%s has more than one %s for %s. Check %s, or %s the surplus rows.",
            target.table(),
            rows,
            keys(Problem.TWO_OPEN_ROWS),
            Option.KEY,
            keepsHistory ? "close or delete" : "delete"));
  }

  private Refusal stale() {
    if (options.isStack()) {
      return Refusal.of(
          MERGE_STALE_BATCH,
          String.format(
              "%s already has history after an extract of %s for %s, which that extract would change. Leave the earlier extracts out through a view.",
              target.table(), source, keys(Problem.STALE)));
    }

    return Refusal.of(
        MERGE_STALE_BATCH,
        String.format(
            "%s already has history after %s for %s, which %s would change. Load batches in"
                + " order, or set a later %s. If open rows have a far end, set %s.",
            target.table(),
            target.mode().keepsHistory() ? target.history().asOfText() : "this batch",
            keys(Problem.STALE),
            source,
            Option.AS_OF,
            Option.OPEN_END));
  }

  private Refusal inexact(Problem problem, String cause) {
    return RecordedMerge.notRestatable(options, "For " + keys(problem) + ", " + cause);
  }

  private String keys(Finding finding) {
    return Messages.count(findings.keys(finding), "key") + examples(finding);
  }

  private String examples(Finding finding) {
    if (!options.is(Option.SHOW_KEYS)) {
      Set<String> batches = new TreeSet<>();
      if (finding == Problem.UNFINISHED) {
        findings.examples(finding).forEach(example -> batches.add(MergeRule.batchIn(example)));
      }
      return String.join("", batches);
    }
    String columns = Messages.list(target.key().columns());
    return ", such as "
        + (target.key().columns().size() == 1 ? columns : "(" + columns + ")")
        + " = "
        + Messages.list(findings.examples(finding));
  }
}
