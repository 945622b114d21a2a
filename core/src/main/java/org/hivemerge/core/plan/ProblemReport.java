package org.hivemerge.core.plan;

import static org.hivemerge.core.error.ErrorCode.MERGE_BAD_TARGET;
import static org.hivemerge.core.error.ErrorCode.MERGE_DUPLICATE_KEY;
import static org.hivemerge.core.error.ErrorCode.MERGE_LOSSY_CAST;
import static org.hivemerge.core.error.ErrorCode.MERGE_NULL_KEY;
import static org.hivemerge.core.error.ErrorCode.MERGE_STALE_BATCH;

import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.ColumnType.Kind;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.timeline.Problem;

/** Words the problems that the judge step found in the data. */
final class ProblemReport {
  private final TableName source;
  private final Target target;
  private final Findings findings;

  ProblemReport(TableName source, Target target, Findings findings) {
    this.source = source;
    this.target = target;
    this.findings = findings;
  }

  void refuseFirstProblem() {
    for (Problem problem : Problem.values()) {
      if (findings.keys(problem) > 0) {
        throw refusal(problem);
      }
    }
  }

  void reportDoubledKeys() {
    if (findings.keys(Findings.DOUBLED) > 0) {
      throw new Refusal(
          ErrorCode.MERGE_DUPLICATE_WRITTEN,
          String.format(
              "The merge is committed, but another writer added rows at the same time, and %s now has more than one open row for %s. Run repair.hql, and then the merge again.",
              target.table(), keys(Findings.DOUBLED)));
    }
  }

  private Refusal refusal(Problem problem) {
    switch (problem) {
      case LOSSY_CAST:
        return lossyCast();
      case NULL_KEY:
        return new Refusal(
            MERGE_NULL_KEY,
            String.format(
                "%s has %s in the key of %s, such as %s. Fill in the key, or leave those rows"
                    + " out through a view.",
                source,
                target.key().stream().anyMatch(key -> key.type().kind() == Kind.FLOATING)
                    ? "NULL, NaN or -0.0"
                    : "a NULL",
                Messages.count(findings.sourceRows(problem), "row"),
                examples(Findings.label(problem))));
      case DUPLICATE_KEY:
        return new Refusal(
            MERGE_DUPLICATE_KEY,
            String.format(
                "%s has different rows for %s. Keep one row for each key, or name more columns in"
                    + " %s.",
                source, keys(problem), Option.KEY));
      case NULL_STORED_HASH:
        return new Refusal(
            MERGE_BAD_TARGET,
            String.format(
                "%s has a NULL in its column %s for %s. Fill it with row_hash of the other"
                    + " columns, as docs/merging.md shows.",
                target.table(), target.hash(), keys(problem)));
      case TWO_OPEN_ROWS:
        return twoOpenRows();
      case STALE:
        return stale();
    }
    throw new AssertionError(problem);
  }

  private Refusal lossyCast() {
    String examples = String.join("; ", findings.examples(Problem.LOSSY_CAST));
    String advice =
        examples.contains("hold 'null'")
            ? "The text null is how Sqoop writes NULL: import with --null-string '\\\\N'"
                + " --null-non-string '\\\\N', or set TBLPROPERTIES"
                + " ('serialization.null.format'='null') on the source."
            : "Correct the values, convert them in a view, or widen the column.";
    return new Refusal(
        MERGE_LOSSY_CAST,
        String.format(
            "%s has values that %s would not keep as they are: %s. %s",
            source, target.table(), examples, advice));
  }

  private Refusal twoOpenRows() {
    Target.History history = target.history();
    String rows = history == null ? "row" : "open row (" + history.validTo + " IS NULL)";
    return new Refusal(
        MERGE_BAD_TARGET,
        String.format(
            "%s has more than one %s for %s. Check %s, or %s the surplus rows.",
            target.table(),
            rows,
            keys(Problem.TWO_OPEN_ROWS),
            Option.KEY,
            history == null ? "delete" : "close or delete"));
  }

  private Refusal stale() {
    Target.History history = target.history();
    return new Refusal(
        MERGE_STALE_BATCH,
        String.format(
            "%s already has history after %s for %s, which %s would change. Load batches in"
                + " order, or set a later %s.",
            target.table(),
            history == null ? "this batch" : history.asOfText,
            keys(Problem.STALE),
            source,
            Option.AS_OF));
  }

  private String keys(Problem problem) {
    return keys(Findings.label(problem));
  }

  private String keys(String finding) {
    return Messages.count(findings.keys(finding), "key") + ", such as " + examples(finding);
  }

  private String examples(String finding) {
    String columns = Messages.list(target.key());
    return (target.key().size() == 1 ? columns : "(" + columns + ")")
        + " = "
        + Messages.list(findings.examples(finding));
  }
}
