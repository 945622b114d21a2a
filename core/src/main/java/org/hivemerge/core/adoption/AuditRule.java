package org.hivemerge.core.adoption;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.ColumnType.Kind;

/** Finds the columns that record how a row was written, and has all remaining ones ignored. */
final class AuditRule {
  private final Proposal proposal;
  private final SurveyedValues values;
  private final Set<String> defaulted;

  /** Takes the columns that have a DEFAULT, which goes on filling them. */
  AuditRule(Proposal proposal, SurveyedValues values, Set<String> defaulted) {
    this.proposal = proposal;
    this.values = values;
    this.defaulted = defaulted;
  }

  void find() {
    find(Option.WRITTEN_BY, this::holdsWriter, "Its name says that it records who wrote a row.");
    find(
        Option.WRITTEN_AT,
        this::holdsTime,
        "Its name says that it records when a row was written.");
    refuseComparedAuditColumns();
    refuseDoubtfulColumns();
    proposal
        .design()
        .inferredFor(proposal.target)
        .forEach(
            (option, columns) ->
                proposal.add(
                    Option.IGNORE,
                    columns,
                    "The source lacks them, so a new row gets their DEFAULT, or NULL."));
  }

  /** A merge sets these on each change, so one that records a row's creation does not fit. */
  private void find(Option option, Predicate<Column> fits, String evidence) {
    if (proposal.isGiven(option)) {
      return;
    }
    List<Column> candidates =
        proposal.unexplained(
            fits.and(column -> NameHint.isAudit(column) && !NameHint.CREATION.fits(column))
                .and(column -> !defaulted.contains(column.name())));
    if (candidates.stream().anyMatch(NameHint.CHANGE::fits)) {
      candidates.removeIf(column -> !NameHint.CHANGE.fits(column));
    }
    if (candidates.size() > 1) {
      throw proposal.ask(
          option,
          "each of " + Messages.list(candidates) + " could record the writes to " + proposal.target,
          "Name one in it, or set it to none");
    }
    candidates.forEach(column -> proposal.add(option, column, evidence));
  }

  private boolean holdsWriter(Column column) {
    return column.type().kind() == Kind.TEXT
        && NameHint.WRITER.fits(column)
        && !column.name().matches(".*(date|dt|time|ts|_at)");
  }

  /** Text of another format than a merge writes would end up mixed. */
  private boolean holdsTime(Column column) {
    SurveyedValues stored = values.of(column);
    return column.type().isTime()
        || (column.type().equals(ColumnType.STRING)
            && stored.areTimes()
            && stored.timePatterns().stream()
                .allMatch(pattern -> pattern.startsWith("yyyy-MM-dd HH:mm:ss")));
  }

  /** With such a column in the source too, each load would change every row. */
  private void refuseComparedAuditColumns() {
    MergeOptions options = proposal.options();
    if (proposal.isGiven(Option.IGNORE) || proposal.isAdopted()) {
      return;
    }
    List<Column> compared =
        proposal.target.columns().stream()
            .filter(column -> proposal.source.column(column.name()) != null)
            .filter(column -> NameHint.WAREHOUSE.fits(column))
            .filter(column -> !proposal.design().namedColumns().contains(column.name()))
            .filter(column -> !options.key().contains(column.name()))
            .collect(Collectors.toList());
    if (!compared.isEmpty()) {
      throw proposal.ask(
          Option.IGNORE,
          "a change of "
              + Messages.list(compared)
              + " would count as a change of the row, although that looks like a record of the load",
          "List such columns there with any that the source lacks, or set it to none");
    }
  }

  /** A time or a BOOLEAN of unknown use may belong to the history. */
  private void refuseDoubtfulColumns() {
    List<Column> doubtful =
        proposal.unexplained(
            column ->
                (column.type().isTime()
                        || column.type().kind() == Kind.BOOLEAN
                        || (column.type().kind() == Kind.TEXT && values.of(column).areTimes()))
                    && !NameHint.isAudit(column)
                    && !defaulted.contains(column.name()));
    if (!doubtful.isEmpty()) {
      throw Option.IGNORE.refuse(
          Messages.oneLine(
              String.format(
                  "lacks %s, which only %s has, and which may belong to its history. Set it to %s, or name a column's use, as in %s.",
                  Messages.list(doubtful), proposal.target, allIgnorable(), Option.WRITTEN_AT)));
    }
  }

  private String allIgnorable() {
    List<String> names = new ArrayList<>(proposal.options().list(Option.IGNORE));
    proposal.unexplained(column -> true).forEach(column -> names.add(column.name()));
    return String.join(",", names);
  }
}
