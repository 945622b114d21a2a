package org.hivemerge.core.adoption;

import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;
import org.hivemerge.core.adoption.VersionGroup.Measure;
import org.hivemerge.core.adoption.VersionGroup.Trait;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.TableSchema;

/** Finds the far-off times that stand for "not ended" and for "since ever". */
final class FarOffRule {
  private final Proposal proposal;
  private final TableSchema target;
  private final BoundaryScale boundaries;
  private final List<VersionGroup> versions;

  FarOffRule(Proposal proposal, BoundaryScale boundaries, List<VersionGroup> versions) {
    this.proposal = proposal;
    this.boundaries = boundaries;
    this.versions = versions;
    target = proposal.target;
  }

  void findOpenEnd() {
    long unended = VersionGroup.rowsWith(versions, Trait.UNENDED);
    long farOff = VersionGroup.rowsWith(versions, Trait.FAR);
    BigDecimal given = boundaries.position(proposal.options().time(Option.OPEN_END)).orElse(null);
    Range ends =
        VersionGroup.range(versions.stream().filter(group -> group.is(Trait.FAR)), Measure.END)
            .orElse(null);
    if (ends == null) {
      if (given != null && unended > 0) {
        throw proposal.contradicted(
            Option.OPEN_END, "the open versions of " + target + " end in NULL", "Set it to none");
      }
      requireOpenVersions(unended);
      return;
    }
    String earliest = boundaries.text(ends.least);
    if (proposal.isGiven(Option.OPEN_END)) {
      // NULL and later ends count as open too, and 9999 may be a real position in a log.
      boolean holds =
          given == null
              ? !boundaries.areTimes() && unended > farOff
              : given.compareTo(ends.least) == 0;
      if (!holds) {
        throw proposal.contradicted(
            Option.OPEN_END,
            "open versions of " + target + " end at " + earliest,
            "Set it to that");
      }
    } else if (unended > 0 || !ends.isSingle()) {
      throw proposal.mixed(
          "open versions that end "
              + (unended > 0 ? "in NULL or at " : "at ")
              + boundaries.text(ends),
          "Give them one end, or set "
              + Option.OPEN_END
              + " to "
              + earliest
              + " to go on with that");
    } else {
      proposal.add(
          Option.OPEN_END,
          earliest,
          "That far-off time ends " + Messages.count(farOff, "version") + ", and NULL ends none.");
    }
  }

  void findFirstFrom() {
    long keys = VersionGroup.rows(firstVersions());
    long early = VersionGroup.rows(earlyFirstVersions());
    if (keys == 0 || !boundaries.start().isPresent()) {
      return;
    }
    Range starts = VersionGroup.range(earlyFirstVersions(), Measure.START).orElse(null);
    BigDecimal given = boundaries.position(proposal.options().time(Option.FIRST_FROM)).orElse(null);
    if (given != null && (starts == null || !starts.isOnly(given))) {
      throw proposal.contradicted(
          Option.FIRST_FROM,
          "first versions of "
              + target
              + " start at "
              + (starts == null ? "later times" : boundaries.text(starts)),
          "Set it to the start that they share, or to none");
    }
    // Early starts that differ are real ones.
    if (starts == null || !starts.isSingle() || proposal.isGiven(Option.FIRST_FROM)) {
      return;
    }
    String start = boundaries.text(starts.least);
    if (early == keys) {
      proposal.add(Option.FIRST_FROM, start, "Every key's first version starts then.");
    } else if (!proposal.isAdopted()) {
      throw proposal.ask(
          Option.FIRST_FROM,
          String.format("only %s of the %s keys of %s start at %s", early, keys, target, start),
          "Set it to that if new keys should start then too, and else to none");
    }
  }

  /** If the open versions were taken for closed ones, each key would get a second. */
  private void requireOpenVersions(long unended) {
    Range ends = VersionGroup.range(versions.stream(), Measure.END).orElse(null);
    if (ends == null || unended > 0 || proposal.isAdopted() || proposal.isGiven(Option.OPEN_END)) {
      return;
    }
    throw proposal.ask(
        Option.OPEN_END,
        "no version of "
            + target
            + " looks open: the latest end is "
            + boundaries.text(ends.greatest),
        "Set it to the end that marks an open version, or to none for NULL");
  }

  private Stream<VersionGroup> firstVersions() {
    return versions.stream().filter(group -> group.is(Trait.FIRST));
  }

  private Stream<VersionGroup> earlyFirstVersions() {
    return firstVersions().filter(group -> group.is(Trait.EARLY));
  }
}
