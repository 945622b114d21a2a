package org.hivemerge.core.adoption;

import java.io.Serializable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.hivemerge.core.columns.Boundaries;
import org.hivemerge.core.options.AsOf;
import org.hivemerge.core.options.EndUnit;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.options.TimeFormat;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.jspecify.annotations.Nullable;

/**
 * The columns that hold the versions' starts and ends, and what a survey looks for in them. A
 * boundary's position is its seconds since 1970, or the plain integer that it is.
 */
public final class BoundaryScale implements Serializable {
  private static final long serialVersionUID = 1L;

  private static final int NANO_DIGITS = 9;
  private static final int YEARS_TO_FAR_OFF = 10;
  private static final LocalDateTime LONG_AGO = LocalDateTime.of(1901, 1, 1, 0, 0);

  private final @Nullable Column start;
  private final Column end;
  private final MergeOptions options;
  private final @Nullable TimeFormat format;

  BoundaryScale(@Nullable Column start, Column end, MergeOptions options) {
    this.start = start;
    this.end = end;
    this.options = options;
    format = options.timeFormat();
  }

  public Optional<Column> start() {
    return Optional.ofNullable(start);
  }

  public Column end() {
    return end;
  }

  /** False for plain integers. The digits of a time are its fields, from the year down. */
  public boolean areTimes() {
    return end.type().isTime() || format != null;
  }

  /** The position up to which a start is too early to be a real one. */
  public Optional<BigDecimal> earlyUntil() {
    Optional<BigDecimal> given = position(options.time(Option.FIRST_FROM));
    return areTimes() ? Optional.of(given.orElse(seconds(LONG_AGO)).max(seconds(LONG_AGO))) : given;
  }

  /** The position from which an end is too late to be a real one. */
  public Optional<BigDecimal> farFrom() {
    Optional<BigDecimal> given = position(options.time(Option.OPEN_END));
    BigDecimal farOff =
        seconds(
            LocalDateTime.ofInstant(options.start(), ZoneOffset.UTC).plusYears(YEARS_TO_FAR_OFF));
    return areTimes() ? Optional.of(given.orElse(farOff).min(farOff)) : given;
  }

  /** The plain integers that people take for "never": 9999, 99999 and so on, and the largest. */
  public List<Long> largeNumbers() {
    List<Long> numbers = new ArrayList<>();
    if (!areTimes()) {
      Collections.addAll(numbers, (long) Short.MAX_VALUE, (long) Integer.MAX_VALUE, Long.MAX_VALUE);
      for (String nines = "9999"; nines.length() <= 18; nines += "9") {
        numbers.add(Long.valueOf(nines));
      }
    }
    return numbers;
  }

  /** The units that an inclusive end may have, with their distances, the shortest first. */
  public Map<EndUnit, BigDecimal> units() {
    if (!areTimes()) {
      return Collections.singletonMap(EndUnit.ONE, BigDecimal.ONE);
    }
    Map<EndUnit, BigDecimal> units = new LinkedHashMap<>();
    for (EndUnit unit :
        new EndUnit[] {EndUnit.MICROSECOND, EndUnit.MILLISECOND, EndUnit.SECOND, EndUnit.DAY}) {
      Duration length = unit.duration().getDuration();
      units.put(unit, BigDecimal.valueOf(length.toNanos(), NANO_DIGITS));
    }
    return units;
  }

  /** Where an option's value lies, once the column holds it. */
  Optional<BigDecimal> position(@Nullable AsOf point) {
    if (point == null) {
      return Optional.empty();
    }
    if (!areTimes()) {
      return Optional.of((BigDecimal) point.valueFor(end));
    }
    LocalDateTime time =
        (LocalDateTime) point.valueFor(new Column(end.name(), ColumnType.TIMESTAMP));
    return Optional.of(seconds(time.truncatedTo(Boundaries.precisionOf(end.type(), format))));
  }

  /** Spells a position as an option takes it. */
  String text(BigDecimal position) {
    if (!areTimes()) {
      return position.toBigInteger().toString();
    }
    BigDecimal whole = position.setScale(0, RoundingMode.FLOOR);
    return AsOf.textOf(
        LocalDateTime.ofEpochSecond(
            whole.longValue(),
            position.subtract(whole).movePointRight(NANO_DIGITS).intValue(),
            ZoneOffset.UTC));
  }

  String text(Range range) {
    return range.isSingle()
        ? text(range.least)
        : text(range.least) + " or at " + text(range.greatest);
  }

  private static BigDecimal seconds(LocalDateTime time) {
    return BigDecimal.valueOf(time.toEpochSecond(ZoneOffset.UTC))
        .add(BigDecimal.valueOf(time.get(ChronoField.NANO_OF_SECOND), NANO_DIGITS));
  }
}
