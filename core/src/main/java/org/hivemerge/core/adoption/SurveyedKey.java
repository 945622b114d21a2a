package org.hivemerge.core.adoption;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.hivemerge.core.adoption.VersionGroup.Measure;
import org.hivemerge.core.adoption.VersionGroup.Trait;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.values.PlainCasts;
import org.jspecify.annotations.Nullable;

/** Sorts one key's versions into {@link VersionGroup}s, for an engine that surveys row by row. */
public final class SurveyedKey {
  private static final BigDecimal DAY = BigDecimal.valueOf(86_400);
  private static final String ZEROS = "00000000000000000000000";
  private static final Comparator<@Nullable BigDecimal> NULLS_FIRST =
      Comparator.nullsFirst(Comparator.naturalOrder());

  private final BoundaryScale scale;
  private final List<Row> rows = new ArrayList<>();

  public SurveyedKey(BoundaryScale scale) {
    this.scale = scale;
  }

  /** Takes the boundaries as texts, and the flags that are not NULL by their columns' names. */
  public void add(@Nullable String start, @Nullable String end, Map<String, String> flags) {
    rows.add(new Row(positionOf(start), positionOf(end), end == null, flags));
  }

  /** Gives the groups by texts that are equal where groups of other keys belong to them. */
  public Map<String, VersionGroup> groups() {
    rows.sort(
        Comparator.comparing((Row row) -> row.start, NULLS_FIRST)
            .thenComparing(row -> row.isUnended)
            .thenComparing(row -> row.end, NULLS_FIRST));
    Map<String, VersionGroup> groups = new HashMap<>();
    for (int place = 0; place < rows.size(); place++) {
      Row row = rows.get(place);
      BigDecimal next = place + 1 < rows.size() ? rows.get(place + 1).start : null;
      BigDecimal distance = next == null || row.end == null ? null : next.subtract(row.end);
      Set<Trait> traits = traitsOf(row, place == 0, next);
      Map<Measure, Range> ranges = new EnumMap<>(Measure.class);
      ranges.compute(Measure.START, (unused, none) -> only(row.start));
      ranges.compute(Measure.END, (unused, none) -> only(row.end));
      ranges.compute(Measure.DISTANCE, (unused, none) -> only(distance));
      groups.merge(
          traits + spacingOf(distance) + new TreeMap<>(row.flags),
          new VersionGroup(1, traits, ranges, row.flags),
          VersionGroup::with);
    }
    return groups;
  }

  private Set<Trait> traitsOf(Row row, boolean isFirst, @Nullable BigDecimal next) {
    BigDecimal start = row.start;
    BigDecimal end = row.end;
    Map<Trait, Boolean> holds = new EnumMap<>(Trait.class);
    holds.put(Trait.FIRST, isFirst);
    holds.put(
        Trait.EARLY,
        start != null
            && (scale.earlyUntil().filter(until -> !isBefore(until, start)).isPresent()
                || (scale.areTimes() && start.signum() == 0)));
    holds.put(Trait.UNENDED, row.isUnended);
    holds.put(
        Trait.FAR,
        end != null
            && (scale.farFrom().filter(from -> !isBefore(end, from)).isPresent()
                || (next == null && scale.largeNumbers().contains(end.longValue()))));
    holds.put(Trait.MIDNIGHT, end != null && end.remainder(DAY).signum() == 0);
    holds.put(Trait.INVERTED, isBefore(end, start));
    holds.put(
        Trait.MISPLACED, start == null || isBefore(next, end) || (row.isUnended && next != null));
    Set<Trait> traits = EnumSet.allOf(Trait.class);
    traits.removeIf(trait -> !holds.getOrDefault(trait, false));
    return traits;
  }

  private String spacingOf(@Nullable BigDecimal distance) {
    return distance == null
        ? "unknown"
        : scale.units().entrySet().stream()
            .filter(unit -> unit.getValue().compareTo(distance) == 0)
            .map(unit -> unit.getKey().name())
            .findAny()
            .orElse("sign " + distance.signum());
  }

  /** Works on the digits, so that it suits every format. */
  private @Nullable BigDecimal positionOf(@Nullable String text) {
    if (text == null) {
      return null;
    }
    if (!scale.areTimes()) {
      return text.matches("-?\\d+(\\.\\d+)?") ? new BigDecimal(text) : null;
    }
    String digits = (text.replaceAll("[^0-9]", "") + ZEROS).substring(0, ZEROS.length());
    LocalDate day =
        (LocalDate)
            PlainCasts.apply(digits.replaceFirst("(....)(..)(..).*", "$1-$2-$3"), ColumnType.DATE);
    return day == null
        ? null
        : BigDecimal.valueOf(day.toEpochDay())
            .multiply(DAY)
            .add(
                BigDecimal.valueOf(
                    3600 * Long.parseLong(digits.substring(8, 10))
                        + 60 * Long.parseLong(digits.substring(10, 12))))
            .add(new BigDecimal(digits.substring(12)).movePointLeft(9));
  }

  private static boolean isBefore(@Nullable BigDecimal one, @Nullable BigDecimal other) {
    return one != null && other != null && one.compareTo(other) < 0;
  }

  private static @Nullable Range only(@Nullable BigDecimal position) {
    return position == null ? null : new Range(position, position);
  }

  private static final class Row {
    final @Nullable BigDecimal start;
    final @Nullable BigDecimal end;
    final boolean isUnended;
    final Map<String, String> flags;

    Row(
        @Nullable BigDecimal start,
        @Nullable BigDecimal end,
        boolean isUnended,
        Map<String, String> flags) {
      this.start = start;
      this.end = end;
      this.isUnended = isUnended;
      this.flags = flags;
    }
  }
}
