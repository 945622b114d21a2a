package org.hivemerge.core.adoption;

import java.io.Serializable;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.hivemerge.core.text.Labelled;

/**
 * Versions that have the same traits and flags. They also have the same distance, if that is zero
 * or one of {@link BoundaryScale#units}, and else distances of one sign.
 */
public final class VersionGroup implements Serializable {
  private static final long serialVersionUID = 1L;

  /** What is true of a version. */
  public enum Trait implements Labelled {
    /** It is its key's first. */
    FIRST,
    /** It starts at {@link BoundaryScale#earlyUntil} or before, or at the very start of 1970. */
    EARLY,
    /** Its end is NULL. */
    UNENDED,
    /**
     * It ends at {@link BoundaryScale#farFrom} or later, or is the last and ends at a large number.
     */
    FAR,
    /** It ends at midnight. */
    MIDNIGHT,
    /** It ends before it starts. */
    INVERTED,
    /** It has no start, or does not end before the next one starts. */
    MISPLACED
  }

  /** What is measured of a version, in the positions of {@link BoundaryScale}. */
  public enum Measure implements Labelled {
    START,
    END,
    /** From its end to the next start of its key. */
    DISTANCE
  }

  private final long rows;
  private final Set<Trait> traits;
  private final Map<Measure, Range> ranges;
  private final Map<String, String> flags;

  /** Takes the flags by their columns' names. Both maps leave out what is NULL. */
  public VersionGroup(
      long rows, Set<Trait> traits, Map<Measure, Range> ranges, Map<String, String> flags) {
    this.rows = rows;
    // Spark's Kryo cannot carry the collections that are made for enums.
    this.traits = new HashSet<>(traits);
    this.ranges = new HashMap<>(ranges);
    this.flags = flags;
  }

  static long rows(Stream<VersionGroup> groups) {
    return groups.mapToLong(group -> group.rows).sum();
  }

  static long rowsWith(Collection<VersionGroup> groups, Trait trait) {
    return rows(groups.stream().filter(group -> group.is(trait)));
  }

  static Optional<Range> range(Stream<VersionGroup> groups, Measure measure) {
    return groups
        .map(group -> group.range(measure))
        .filter(Optional::isPresent)
        .map(Optional::get)
        .reduce(Range::with);
  }

  /** Takes one with the same traits and flags. */
  public VersionGroup with(VersionGroup other) {
    Map<Measure, Range> both = new HashMap<>(ranges);
    other.ranges.forEach((measure, range) -> both.merge(measure, range, Range::with));
    return new VersionGroup(rows + other.rows, traits, both, flags);
  }

  boolean is(Trait trait) {
    return traits.contains(trait);
  }

  boolean isOpen() {
    return is(Trait.UNENDED) || is(Trait.FAR);
  }

  Optional<Range> range(Measure measure) {
    return Optional.ofNullable(ranges.get(measure));
  }

  Optional<String> flag(String column) {
    return Optional.ofNullable(flags.get(column));
  }
}
