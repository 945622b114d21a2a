package org.hivemerge.core.columns;

import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.options.AsOf;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.values.Losses;
import org.hivemerge.core.values.PlainCasts;
import org.jspecify.annotations.Nullable;

/**
 * The columns that say when a type 2 version holds, and the times that a merge writes into them.
 */
public final class History implements Serializable {
  private static final long serialVersionUID = 1L;

  private final @Nullable Column validFrom;
  private final Column validTo;
  private final @Nullable Column current;
  private final MergeOptions options;
  private final Boundaries boundaries;

  History(
      @Nullable Column validFrom, Column validTo, @Nullable Column current, MergeOptions options) {
    this.validFrom = validFrom;
    this.validTo = validTo;
    this.current = current;
    this.options = options;
    boundaries =
        new Boundaries(
            validTo.type(),
            options.timeFormat(),
            options.inclusiveEnd(),
            options.time(Option.OPEN_END));
    boundaries.requireFit(validTo);
    // These refuse a time that the column cannot hold.
    openEnd().ifPresent(end -> end.valueFor(time()));
    firstFrom().ifPresent(start -> start.valueFor(time()));
    if (current != null) {
      requireFlagValues(current, options.list(Option.CURRENT_VALUES));
    }
  }

  /** Tells whether a flag's value suits any column of numbers. */
  public static boolean isFlagDigit(String value) {
    return value.matches("0|-?[1-9]");
  }

  public Boundaries boundaries() {
    return boundaries;
  }

  /** The end column, in the type in which the rules see it. */
  public Column time() {
    return new Column(validTo.name(), boundaries.type());
  }

  public Optional<AsOf> firstFrom() {
    return Optional.ofNullable(options.time(Option.FIRST_FROM))
        .map(start -> start.cutTo(boundaries.precision()));
  }

  /** The flag's values for an open and a closed version, or none for a BOOLEAN. */
  public List<String> currentValues() {
    return options.list(Option.CURRENT_VALUES);
  }

  /** The plain value that the flag has in an open or in a closed version. */
  public @Nullable Object flag(boolean isOpen) {
    return currentValues().isEmpty()
        ? (Object) isOpen
        : PlainCasts.apply(
            currentValues().get(isOpen ? 0 : 1), Objects.requireNonNull(current).type());
  }

  /** False if a version starts where its predecessor ends, which a sequence does not allow. */
  public boolean storesStart() {
    return validFrom != null;
  }

  public Column validFrom() {
    return Objects.requireNonNull(validFrom);
  }

  public Column validTo() {
    return validTo;
  }

  /** The flag of the open version, if the table has one. */
  public Optional<Column> current() {
    return Optional.ofNullable(current);
  }

  /** The end of an open version, unless that is NULL. */
  public Optional<AsOf> openEnd() {
    return Optional.ofNullable(options.time(Option.OPEN_END));
  }

  /** The time of the batch. Only its use checks it, because a plan is written without one. */
  private AsOf asOf() {
    AsOf end = options.time(Option.OPEN_END);
    if (end != null && !options.asOf().isBefore(end, time())) {
      throw Option.AS_OF.refuse(
          "is " + options.asOf().textFor(time()) + ", but must be before " + Option.OPEN_END + ".");
    }
    return options.asOf().cutTo(boundaries.precision());
  }

  /** One of the options' times, as the plain value that the rules compare with the boundaries. */
  public Object plain(AsOf point) {
    Object value = point.valueFor(time());
    return Objects.requireNonNull(PlainCasts.apply(value, boundaries.type()));
  }

  /** Words the loss of an event that would begin where open versions end. */
  public String lossPastOpenEnd() {
    return Losses.ofKind("column " + validTo, "a time at or after " + Option.OPEN_END);
  }

  /**
   * Reads an option that splits the history in two. It refuses a time within one of the table's
   * units, whose changes cannot be told apart.
   */
  public Optional<AsOf> point(Option option) {
    String text = options.given().get(option);
    if (text == null) {
      return Optional.empty();
    }
    AsOf point = AsOf.parse(option, text);
    AsOf cut = point.cutTo(boundaries.precision());
    String cutText = cut.textFor(time());
    if (cut.isBefore(point)) {
      throw option.refuse(
          String.format(
              "is %s, but %s counts whole %s. Give one of those, such as %s.",
              Messages.quote(text),
              validTo,
              boundaries.precision().toString().toLowerCase(Locale.ROOT),
              cutText));
    }
    return Optional.of(point);
  }

  /** The time of the batch, as the rules see it. */
  public Object plainAsOf() {
    return plain(asOf());
  }

  /** The same for messages. */
  public String asOfText() {
    return asOf().textFor(time());
  }

  /**
   * No update may change a column that places a row in its files, so such a row is written anew.
   */
  public boolean endsByRewriting() {
    return validTo.layout() != Column.Layout.PLAIN
        || (current != null && current.layout() != Column.Layout.PLAIN);
  }

  private static void requireFlagValues(Column current, List<String> values) {
    ColumnType type = current.type();
    for (String value : values) {
      boolean fits =
          type.kind() == ColumnType.Kind.TEXT
              ? value.codePointCount(0, value.length()) <= type.size()
              : type.family().equals(ColumnType.BIGINT.family()) && isFlagDigit(value);
      if (!fits) {
        throw Option.CURRENT_VALUES.refuse(
            String.format(
                "has %s, but %s is %s. Give texts that fit it, or for a number single digits. A BOOLEAN needs none.",
                Messages.quote(value), current, type));
      }
    }
  }
}
