package org.hivemerge.core.adoption;

import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.stream.Stream;
import org.hivemerge.core.adoption.VersionGroup.Trait;
import org.hivemerge.core.columns.Lookup;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.options.TimeFormat;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType.Kind;
import org.hivemerge.core.schema.TableSchema;
import org.jspecify.annotations.Nullable;

/** Finds the columns that start and end a version, and how they spell a time. */
final class BoundaryRule {
  private final Proposal proposal;
  private final TableSchema target;
  private final SurveyedValues values;

  BoundaryRule(Proposal proposal, SurveyedValues values) {
    this.proposal = proposal;
    this.values = values;
    target = proposal.target;
  }

  /** Goes by the names. The rows must then {@link #confirm} them. */
  BoundaryScale find() {
    Column end = findEnd();
    Column start = findStart(end);
    if (!suitsBoundary(end) || (start != null && start.type().kind() != end.type().kind())) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_TARGET,
          String.format(
              "The boundaries of %s must have one type, of times, integers or text, but %s is %s%s. Change the table, or name other columns in %s and %s.",
              target,
              end,
              end.type(),
              start == null ? "" : " and " + start + " is " + start.type(),
              Option.VALID_FROM,
              Option.VALID_TO));
    }
    if (!end.type().isTime()) {
      findFormat(end, start == null ? values.of(end) : values.of(start, end));
    }
    return new BoundaryScale(start, end, proposal.options());
  }

  void confirm(BoundaryScale boundaries, List<VersionGroup> versions) {
    long inverted = VersionGroup.rowsWith(versions, Trait.INVERTED);
    long faulty =
        VersionGroup.rows(
            versions.stream()
                .filter(group -> group.is(Trait.INVERTED) || group.is(Trait.MISPLACED)));
    Column start = boundaries.start().orElse(null);
    if (start == null) {
      return;
    }
    if (faulty > 0 && (proposal.isFound(Option.VALID_FROM) || proposal.isFound(Option.VALID_TO))) {
      throw proposal.ask(
          proposal.isFound(Option.VALID_TO) ? Option.VALID_TO : Option.VALID_FROM,
          String.format(
              "%s and %s of %s look like a version's start and end, but they overlap, are inverted or lack a start in %s",
              start, boundaries.end(), target, Messages.count(faulty, "row")),
          "Name the columns in " + Option.VALID_FROM + " and " + Option.VALID_TO);
    }
    if (proposal.isGiven(Option.VALID_FROM)
        && 2 * inverted > VersionGroup.rows(versions.stream())) {
      throw proposal.contradicted(
          Option.VALID_FROM,
          "in most rows of " + target + " that is later than " + boundaries.end(),
          "Name the start in it, and the end in " + Option.VALID_TO);
    }
  }

  /** Type 1 would overwrite a history. */
  void refuseHistory() {
    for (Column end : candidates(NameHint.END)) {
      if (end.type().isTime() || values.of(end).areTimes() || end.name().equals("valid_to")) {
        throw Option.SCD.refuse(
            String.format(
                "is 1, but %s's column %s looks like the end of a version. Set it to 2, or list that column in %s.",
                target, end, Option.IGNORE));
      }
    }
  }

  private Column findEnd() {
    String name = Objects.requireNonNull(proposal.options().text(Option.VALID_TO));
    if (proposal.isGiven(Option.VALID_TO) || target.column(name) != null) {
      return Lookup.column(target, Option.VALID_TO, name);
    }
    List<Column> ends = candidates(NameHint.END);
    if (ends.size() != 1) {
      throw proposal.ask(
          Option.VALID_TO,
          ends.isEmpty()
              ? "no column of " + target + " is named like the end of a version"
              : "each of " + Messages.list(ends) + " could end the versions of " + target,
          "Name the end in it, and the start in " + Option.VALID_FROM);
    }
    proposal.add(Option.VALID_TO, ends.get(0), "No other column is named like a version's end.");
    return ends.get(0);
  }

  private @Nullable Column findStart(Column end) {
    String name = proposal.options().text(Option.VALID_FROM);
    if (name == null) {
      return null;
    }
    if (proposal.isGiven(Option.VALID_FROM) || target.column(name) != null) {
      return Lookup.column(target, Option.VALID_FROM, name);
    }
    List<Column> starts = candidates(NameHint.START);
    starts.removeIf(NameHint.END::fits);
    if (starts.size() == 1 && starts.get(0).type().equals(end.type())) {
      proposal.add(
          Option.VALID_FROM, starts.get(0), "No other column is named like a version's start.");
      return starts.get(0);
    }
    List<Column> possible =
        starts.isEmpty()
            ? proposal.unexplained(column -> column.type().isTime() || values.of(column).areTimes())
            : starts;
    // Without a start, the rows cannot confirm an end that only its name suggests.
    if (!possible.isEmpty() || proposal.isFound(Option.VALID_TO)) {
      throw proposal.ask(
          Option.VALID_FROM,
          possible.isEmpty()
              ? target
                  + " has no column for the start of the versions that "
                  + end
                  + " seems to end"
              : "it is unclear whether "
                  + Messages.list(possible)
                  + " starts the versions of "
                  + target,
          "Name the start in it, or set it to none, and name the end in " + Option.VALID_TO);
    }
    proposal.add(Option.VALID_FROM, "none", "No column can be a version's start.");
    return null;
  }

  private List<Column> candidates(NameHint hint) {
    return proposal.unexplained(
        column -> hint.fits(column) && suitsBoundary(column) && values.of(column).mayBeTimes());
  }

  private void findFormat(Column end, SurveyedValues stored) {
    TimeFormat given = proposal.options().timeFormat();
    NavigableSet<String> patterns = stored.timePatterns();
    boolean isText = end.type().kind() == Kind.TEXT;
    if (given == null && !isText && (!stored.areTimes() || takesPlainIntegers())) {
      return;
    }
    if (patterns.size() > 1 || (!patterns.isEmpty() && !stored.areTimes())) {
      throw proposal.mixed(
          "formats in its versions' starts and ends: "
              + Messages.list(patterns)
              + (stored.areTimes() ? "" : " and " + other(stored)),
          "Write them all in one, and set " + Option.TIME_FORMAT + " to it");
    }
    if (stored.otherValue().isPresent()) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_TARGET,
          String.format(
              "The starts and ends of %s hold %s, which no %s can spell. Write them with the year first, as in yyyy-MM-dd.",
              target, other(stored), Option.TIME_FORMAT));
    }
    if (patterns.isEmpty()) {
      if (given == null) {
        throw proposal.ask(
            Option.TIME_FORMAT,
            "no row of " + target + " shows how its text spells a time",
            "Set it, as to yyyy-MM-dd");
      }
    } else if (!proposal.isGiven(Option.TIME_FORMAT)) {
      proposal.add(Option.TIME_FORMAT, patterns.first(), "Every start and end is spelt so.");
    } else if (given == null || !patterns.contains(given.toString())) {
      throw proposal.contradicted(
          Option.TIME_FORMAT,
          "the starts and ends of " + target + " are spelt " + patterns.first(),
          "Set it to that");
    }
  }

  /** Merges can treat 20260131 as a mere number, and those of this table may do so. */
  private boolean takesPlainIntegers() {
    MergeOptions options = proposal.options();
    Column dating = proposal.design().datingColumn();
    return proposal.isGiven(Option.TIME_FORMAT)
        || proposal.isAdopted()
        || (dating != null && dating.type().kind() == Kind.INTEGER)
        || Stream.of(Option.OPEN_END, Option.FIRST_FROM)
            .anyMatch(option -> String.valueOf(options.given().get(option)).matches("[+-]?\\d+"));
  }

  private String other(SurveyedValues stored) {
    return proposal.options().is(Option.SHOW_KEYS)
        ? "values such as " + Messages.quote(stored.otherValue().orElse(""))
        : "values of another kind";
  }

  private static boolean suitsBoundary(Column column) {
    return column.type().suitsBoundary() || column.type().kind() == Kind.TEXT;
  }
}
