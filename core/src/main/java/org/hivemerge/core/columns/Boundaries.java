package org.hivemerge.core.columns;

import java.io.Serializable;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.Locale;
import java.util.Optional;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.options.AsOf;
import org.hivemerge.core.options.EndUnit;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.options.TimeFormat;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.ColumnType.Kind;
import org.hivemerge.core.text.Form;
import org.hivemerge.core.values.PlainValues;
import org.jspecify.annotations.Nullable;

/**
 * How a table spells its versions' starts and ends. The rules know only times and exclusive ends,
 * so each boundary is read into that form and written back from it. Values are those of
 * PlainValues.
 */
public final class Boundaries implements Serializable {
  private static final long serialVersionUID = 1L;

  private static final String TYPE = "type";
  private static final String FORMAT = Option.TIME_FORMAT.label();
  private static final String UNIT = Option.INCLUSIVE_END.label();
  private static final String OPEN_END = Option.OPEN_END.label();

  private final ColumnType stored;
  private final @Nullable TimeFormat format;
  private final @Nullable EndUnit unit;
  private final @Nullable AsOf openEnd;

  public Boundaries(
      ColumnType stored,
      @Nullable TimeFormat format,
      @Nullable EndUnit unit,
      @Nullable AsOf openEnd) {
    this.stored = stored;
    this.format = format;
    this.unit = unit;
    this.openEnd = openEnd == null ? null : openEnd.cutTo(precisionOf(stored, format));
  }

  /** The reverse of {@link #addTo}. Returns null if the form has none. */
  public static @Nullable Boundaries in(Form form) {
    return !form.has(TYPE)
        ? null
        : new Boundaries(
            ColumnType.parse(form.get(TYPE)),
            form.has(FORMAT) ? new TimeFormat(form.get(FORMAT)) : null,
            form.has(UNIT) ? EndUnit.named(form.get(UNIT)) : null,
            form.has(OPEN_END) ? AsOf.parse(Option.OPEN_END, form.get(OPEN_END)) : null);
  }

  public Form addTo(Form form) {
    return form.with(TYPE, stored)
        .with(FORMAT, format)
        .with(UNIT, unit)
        .with(OPEN_END, openEnd == null ? null : openEnd.textFor(time()));
  }

  /** The finest unit of time that a column of boundaries can hold. */
  public static ChronoUnit precisionOf(ColumnType stored, @Nullable TimeFormat format) {
    if (format != null) {
      return format.precision();
    }
    return stored.kind() == Kind.DATE ? ChronoUnit.DAYS : ChronoUnit.NANOS;
  }

  public ColumnType storedType() {
    return stored;
  }

  public Optional<TimeFormat> format() {
    return Optional.ofNullable(format);
  }

  /** The type in which the rules see a boundary. */
  public ColumnType type() {
    if (format == null) {
      return stored;
    }
    return format.precision() == ChronoUnit.DAYS ? ColumnType.DATE : ColumnType.TIMESTAMP;
  }

  /** What a time is cut to before it becomes a boundary. */
  public ChronoUnit precision() {
    return unit == null || unit == EndUnit.ONE ? precisionOf(stored, format) : unit.duration();
  }

  public Object cut(Object time) {
    return time instanceof LocalDateTime ? ((LocalDateTime) time).truncatedTo(precision()) : time;
  }

  /** Throws a {@link Refusal} for a value that is not in the format. */
  public Object readStart(Object value) {
    if (format == null) {
      return value;
    }
    String text =
        value instanceof BigDecimal
            ? String.format(Locale.ROOT, "%0" + format.length() + ".0f", value)
            : value.toString();
    LocalDateTime time = format.read(text);
    if (time == null) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_TARGET,
          "The target has the boundary "
              + PlainValues.show(value)
              + ", but "
              + Option.TIME_FORMAT
              + " is "
              + format
              + ". Correct the row or the option.");
    }
    return format.precision() == ChronoUnit.DAYS ? time.toLocalDate() : time;
  }

  /** Returns null for the end of an open version. */
  public @Nullable Object readEnd(Object value) {
    Object end = readStart(value);
    return openEnd != null && openEnd.isReachedBy(end) ? null : shift(end, 1);
  }

  /** Tells whether a stored end lies before a time. */
  public boolean endsBefore(@Nullable Object value, Object time) {
    Object end = value == null ? null : readEnd(value);
    return end != null && PlainValues.compareTimes(end, time) < 0;
  }

  public Object writeStart(Object time) {
    if (format == null) {
      return time;
    }
    String text =
        format.spell(
            time instanceof LocalDate ? ((LocalDate) time).atStartOfDay() : (LocalDateTime) time);
    return stored.kind() == Kind.INTEGER ? new BigDecimal(text) : text;
  }

  /** Takes null for an open version. */
  public @Nullable Object writeEnd(@Nullable Object time) {
    if (time != null) {
      return writeStart(shift(time, -1));
    }
    if (openEnd == null) {
      return null;
    }
    Object end = openEnd.valueFor(time());
    return writeStart(type().kind() == Kind.DATE ? ((LocalDateTime) end).toLocalDate() : end);
  }

  /** Refuses options that do not suit the end column. */
  void requireFit(Column validTo) {
    if (format != null) {
      boolean fits =
          stored.kind() == Kind.INTEGER
              ? format.isDigitsOnly()
                  && format.length() < Long.toString(stored.largestInteger()).length()
              : stored.kind() == Kind.TEXT && format.length() <= stored.size();
      if (!fits) {
        throw Option.TIME_FORMAT.refuse(
            "is "
                + format
                + ", but "
                + validTo
                + " is "
                + stored
                + ", which cannot hold such a text or number. Change it, or leave it out.");
      }
    }
    if (unit != null
        && (unit == EndUnit.ONE
            ? type().isTime()
            : !type().isTime() || unit.duration().compareTo(precisionOf(stored, format)) < 0)) {
      throw Option.INCLUSIVE_END.refuse(
          String.format(
              "is %s, but %s is %s%s. Use %s.",
              unit,
              validTo,
              stored,
              format == null ? "" : " as " + format,
              type().isTime()
                  ? "a unit of time that the column can hold, such as day"
                  : "1, or set " + Option.TIME_FORMAT));
    }
  }

  private Column time() {
    return new Column("the end column", type());
  }

  private Object shift(Object time, int units) {
    if (unit == null) {
      return time;
    }
    return time instanceof BigDecimal
        ? ((BigDecimal) time).add(BigDecimal.valueOf(units))
        : ((Temporal) time).plus(units, unit.duration());
  }
}
