package org.hivemerge.core.adoption;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hivemerge.core.columns.Lookup;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType.Kind;

/** Finds the flag of the open versions, and its two values. */
final class FlagRule {
  /** Each candidate may double the groups of a survey. */
  private static final int MOST_CANDIDATES = 8;

  private static final int MOST_VALUES = 10;
  private static final List<String> TRUTH = Arrays.asList("true", "false");
  private static final List<List<String>> USUAL_PAIRS =
      Stream.of(
              "Y,N y,n 1,0 T,F t,f true,false True,False TRUE,FALSE yes,no Yes,No YES,NO"
                  .split(" ", -1))
          .map(pair -> Arrays.asList(pair.split(",", -1)))
          .collect(Collectors.toList());

  private final Proposal proposal;
  private final SurveyedValues values;
  private final List<Column> candidates = new ArrayList<>();

  FlagRule(Proposal proposal, SurveyedValues values) {
    this.proposal = proposal;
    this.values = values;
    String given = proposal.options().text(Option.CURRENT);
    if (given != null) {
      Column column = Lookup.column(proposal.target, Option.CURRENT, given);
      if (!suitsFlag(column, MOST_VALUES)) {
        throw proposal.contradicted(
            Option.CURRENT,
            "that column of " + proposal.target + " does not hold two values",
            "Name the flag of the open versions, or none");
      }
      candidates.add(column);
    } else if (!proposal.isGiven(Option.CURRENT)) {
      proposal
          .unexplained(
              column ->
                  NameHint.FLAG.fits(column)
                      ? suitsFlag(column, MOST_VALUES)
                      : suitsFlag(column, 2) && !NameHint.isAudit(column))
          .stream()
          .sorted(Comparator.comparing(column -> !NameHint.FLAG.fits(column)))
          .limit(MOST_CANDIDATES)
          .forEach(candidates::add);
    }
  }

  List<Column> candidates() {
    return candidates;
  }

  void find(List<VersionGroup> versions) {
    List<Flag> flags = new ArrayList<>();
    candidates.forEach(column -> flags.add(new Flag(column, versions)));
    if (!proposal.isGiven(Option.CURRENT)) {
      flags.removeIf(flag -> !NameHint.FLAG.fits(flag.column) && !flag.followsEndsByDesign());
    }
    if (flags.size() > 1) {
      throw proposal.ask(
          Option.CURRENT,
          "each of " + Messages.list(flags) + " could mark the open versions of " + proposal.target,
          "Name one in it, and list the others in " + Option.IGNORE);
    }
    for (Flag flag : flags) {
      if (!proposal.isGiven(Option.CURRENT)) {
        propose(flag);
      }
      findValues(flag);
    }
  }

  private void propose(Flag flag) {
    Optional<List<String>> pair = flag.pair();
    boolean isClear =
        pair.isPresent()
            && (USUAL_PAIRS.contains(pair.get())
                || (NameHint.FLAG.fits(flag.column) && !flag.isBoolean()));
    if (!isClear) {
      throw proposal.ask(
          Option.CURRENT,
          flag + " of " + proposal.target + " may be a flag, with " + flag.describe(),
          String.format(
              "Name it there%s, or list it in %s",
              flag.isBoolean() ? "" : " and its values in " + Option.CURRENT_VALUES,
              Option.IGNORE));
    }
    proposal.add(
        Option.CURRENT, flag.column, "It looks like a flag, and agrees with every version's end.");
  }

  private void findValues(Flag flag) {
    List<String> given = proposal.options().list(Option.CURRENT_VALUES);
    if (flag.isBoolean() || !given.isEmpty()) {
      // A merge never reads the flag, so a few stale ones do no harm.
      if (flag.contradicts(flag.isBoolean() ? TRUTH : given)) {
        throw proposal.contradicted(
            flag.isBoolean() ? Option.CURRENT : Option.CURRENT_VALUES,
            flag + " of " + proposal.target + " has " + flag.describe(),
            "Correct the option or the rows");
      }
      return;
    }
    List<String> pair =
        flag.pair()
            .filter(found -> !proposal.isGiven(Option.CURRENT_VALUES))
            .orElseThrow(
                () ->
                    proposal.ask(
                        Option.CURRENT_VALUES,
                        flag + " of " + proposal.target + " has " + flag.describe(),
                        "Set it to the values for open and for closed, such as Y,N"));
    proposal.add(
        Option.CURRENT_VALUES, String.join(",", pair), "The flag has " + flag.describe() + ".");
  }

  private boolean suitsFlag(Column column, int mostValues) {
    Kind kind = column.type().kind();
    return kind == Kind.BOOLEAN
        || ((kind == Kind.TEXT || kind == Kind.INTEGER)
            && values.of(column).distinct() <= mostValues);
  }

  /** A column's values, on the open and on the closed versions. */
  private static final class Flag {
    final Column column;
    private final List<VersionGroup> open;
    private final List<VersionGroup> closed;

    Flag(Column column, List<VersionGroup> versions) {
      this.column = column;
      open = versions.stream().filter(VersionGroup::isOpen).collect(Collectors.toList());
      closed = versions.stream().filter(group -> !group.isOpen()).collect(Collectors.toList());
    }

    boolean isBoolean() {
      return column.type().kind() == Kind.BOOLEAN;
    }

    /** The values for open and closed that all rows have. A usual one implies its opposite. */
    Optional<List<String>> pair() {
      Stream<List<String>> pairs;
      if (isBoolean()) {
        pairs = Stream.of(TRUTH, Arrays.asList(TRUTH.get(1), TRUTH.get(0)));
      } else if (valuesOn(open).size() == 1 && valuesOn(closed).size() == 1) {
        pairs = Stream.of(Arrays.asList(valuesOn(open).first(), valuesOn(closed).first()));
      } else {
        pairs = open.isEmpty() && closed.isEmpty() ? Stream.empty() : USUAL_PAIRS.stream();
      }
      return pairs
          .filter(pair -> !pair.get(0).equals(pair.get(1)))
          .filter(pair -> strays(open, pair.get(0)) + strays(closed, pair.get(1)) == 0)
          .findFirst();
    }

    /** In a table of two rows, any column may follow the ends by chance. */
    boolean followsEndsByDesign() {
      long rows = VersionGroup.rows(Stream.concat(open.stream(), closed.stream()));
      return !open.isEmpty()
          && !closed.isEmpty()
          && pair().filter(pair -> USUAL_PAIRS.contains(pair) || rows > 2).isPresent();
    }

    boolean contradicts(List<String> pair) {
      return !pair.containsAll(valuesOn(open))
          || !pair.containsAll(valuesOn(closed))
          || mostly(open, pair.get(1))
          || (open.isEmpty() && mostly(closed, pair.get(0)));
    }

    String describe() {
      if (open.isEmpty() && closed.isEmpty()) {
        return "no values yet";
      }
      return (open.isEmpty() ? "" : shown(open) + " on open versions")
          + (open.isEmpty() || closed.isEmpty() ? "" : " and ")
          + (closed.isEmpty() ? "" : shown(closed) + " on closed versions");
    }

    private boolean mostly(List<VersionGroup> groups, String value) {
      return 2 * strays(groups, value) < VersionGroup.rows(groups.stream());
    }

    private long strays(List<VersionGroup> groups, String value) {
      return VersionGroup.rows(
          groups.stream().filter(group -> !valueOf(group).equals(Optional.of(value))));
    }

    private NavigableSet<String> valuesOn(List<VersionGroup> groups) {
      NavigableSet<String> found = new TreeSet<>();
      groups.forEach(group -> valueOf(group).ifPresent(found::add));
      return found;
    }

    private String shown(List<VersionGroup> groups) {
      return groups.stream()
          .map(group -> valueOf(group).map(Messages::quote).orElse("NULL"))
          .distinct()
          .sorted()
          .collect(Collectors.joining(" or "));
    }

    private Optional<String> valueOf(VersionGroup group) {
      return group
          .flag(column.name())
          .map(value -> isBoolean() ? value.toLowerCase(Locale.ROOT) : value);
    }

    @Override
    public String toString() {
      return column.name();
    }
  }
}
