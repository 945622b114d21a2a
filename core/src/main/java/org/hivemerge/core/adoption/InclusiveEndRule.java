package org.hivemerge.core.adoption;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hivemerge.core.adoption.VersionGroup.Measure;
import org.hivemerge.core.adoption.VersionGroup.Trait;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.options.EndUnit;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.TableSchema;

/**
 * Finds how long before its key's next start a version ends. A key that was deleted and came back
 * has a gap, which may by chance be one unit long. So a longer distance can occur beside the
 * table's own, but a shorter one cannot.
 */
final class InclusiveEndRule {
  private static final String NONE = "none";

  private final Proposal proposal;
  private final TableSchema target;
  private final BoundaryScale boundaries;
  private final SurveyedValues values;
  private final List<VersionGroup> versions;

  /** For each value of the option, the shortest first, the versions that end as it says. */
  private final Map<String, Long> counts = new LinkedHashMap<>();

  InclusiveEndRule(
      Proposal proposal,
      BoundaryScale boundaries,
      SurveyedValues values,
      List<VersionGroup> versions) {
    this.proposal = proposal;
    this.boundaries = boundaries;
    this.values = values;
    this.versions = versions;
    target = proposal.target;
    counts.put(NONE, VersionGroup.rows(at(BigDecimal.ZERO)));
    boundaries
        .units()
        .forEach(
            (unit, distance) ->
                counts.put(
                    unit.toString(),
                    VersionGroup.rows(
                        at(distance)
                            .filter(group -> unit != EndUnit.DAY || group.is(Trait.MIDNIGHT)))));
  }

  void find() {
    if (!boundaries.start().isPresent()) {
      return;
    }
    List<String> seen = new ArrayList<>(counts.keySet());
    seen.removeIf(unit -> count(unit) == 0);
    if (proposal.isGiven(Option.INCLUSIVE_END)) {
      confirm(Objects.toString(proposal.options().inclusiveEnd(), NONE), seen);
    } else if (seen.isEmpty()) {
      decideWithoutEvidence();
    } else if (seen.size() > 1 && !(proposal.isAdopted() && fits(NONE, seen))) {
      throw proposal.mixed(describe(seen), remedy(seen));
    } else if (!seen.contains(NONE)) {
      propose(seen);
    }
    refuseArithmeticOnDates();
  }

  private void propose(List<String> seen) {
    if (proposal.isAdopted()) {
      throw proposal.ask(
          Option.INCLUSIVE_END,
          target + " has " + describe(seen),
          "Set it to " + seen.get(0) + ", or to none if those are gaps that deletes have left");
    }
    proposal.add(Option.INCLUSIVE_END, seen.get(0), "The table has " + describe(seen) + ".");
  }

  private void confirm(String given, List<String> seen) {
    boolean onlyGaps = given.equals(NONE) && proposal.isAdopted();
    if (!seen.isEmpty() && !fits(given, seen) && !onlyGaps) {
      throw proposal.contradicted(
          Option.INCLUSIVE_END, target + " has " + describe(seen), remedy(seen));
    }
  }

  private boolean fits(String unit, List<String> seen) {
    return unit.equals(seen.get(0)) && count(unit) == Collections.max(counts.values());
  }

  private String remedy(List<String> seen) {
    String shortest = seen.get(0);
    if (seen.size() == 1) {
      return "Set it to " + shortest;
    }
    return fits(shortest, seen)
        ? String.format(
            "If the longer distances are gaps that deletes have left, set %s to %s. Otherwise make all ends alike",
            Option.INCLUSIVE_END, shortest)
        : "Make all ends alike, and set " + Option.INCLUSIVE_END + " to suit them";
  }

  private void decideWithoutEvidence() {
    List<VersionGroup> gaps =
        versions.stream()
            .filter(
                group ->
                    group.range(Measure.DISTANCE).filter(d -> d.least.signum() > 0).isPresent())
            .collect(Collectors.toList());
    boolean gapsAreAlike =
        VersionGroup.rows(gaps.stream()) > 1
            && VersionGroup.range(gaps.stream(), Measure.DISTANCE)
                .filter(Range::isSingle)
                .isPresent();
    if (proposal.isAdopted()) {
      return;
    }
    if (gapsAreAlike) {
      throw proposal.ask(
          Option.INCLUSIVE_END,
          "the versions of "
              + target
              + " all end equally long before the next, but by none of its units",
          "Set it to none if those are gaps that deletes have left. Otherwise change the ends");
    }
    if (hasOtherConventions()) {
      throw proposal.ask(
          Option.INCLUSIVE_END,
          "no version of " + target + " follows another to show how they end",
          "Set it to none if a version ends when the next starts, or to the unit between them, such as "
              + (boundaries.areTimes() ? EndUnit.DAY : EndUnit.ONE));
    }
    proposal.remark(
        "No version follows another yet, so each will end when the next starts. "
            + Option.INCLUSIVE_END
            + " changes that.");
  }

  /** A table that differs from the defaults in one way may well differ in this one. */
  private boolean hasOtherConventions() {
    return proposal.options().timeFormat() != null
        || Stream.of(Option.VALID_FROM, Option.VALID_TO, Option.OPEN_END, Option.CURRENT_VALUES)
            .anyMatch(proposal::isFound);
  }

  /** One before 20260301 is no day. */
  private void refuseArithmeticOnDates() {
    if (proposal.options().inclusiveEnd() == EndUnit.ONE
        && !proposal.isGiven(Option.TIME_FORMAT)
        && !values.of(boundaries.end()).timePatterns().isEmpty()) {
      throw proposal.ask(
          Option.TIME_FORMAT,
          "the inclusive ends of "
              + target
              + " look like dates, but would be taken for plain integers",
          "Set it to " + values.of(boundaries.end()).timePatterns().first() + ", or to none");
    }
  }

  private String describe(List<String> seen) {
    return seen.stream()
        .map(
            unit ->
                Messages.count(count(unit), "end")
                    + (unit.equals(NONE)
                        ? " at the next start"
                        : " one"
                            + (boundaries.areTimes() ? " " + unit : "")
                            + " before the next start"))
        .collect(Collectors.joining(" and "));
  }

  private long count(String unit) {
    return counts.getOrDefault(unit, 0L);
  }

  private Stream<VersionGroup> at(BigDecimal distance) {
    return versions.stream()
        .filter(group -> group.range(Measure.DISTANCE).filter(d -> d.isOnly(distance)).isPresent());
  }
}
