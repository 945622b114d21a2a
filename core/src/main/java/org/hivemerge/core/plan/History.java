package org.hivemerge.core.plan;

import java.util.LinkedHashMap;
import java.util.Map;
import org.hivemerge.core.options.AsOf;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Column;
import org.jspecify.annotations.Nullable;

/** The columns and the time of a type 2 merge, as SQL over the target's alias {@code t}. */
final class History {
  final @Nullable Column validFrom;
  final Column validTo;
  final @Nullable Column current;

  /** A SQL literal. */
  final @Nullable String openEnd;

  private final MergeOptions options;
  private final RunValues values;

  History(
      @Nullable Column validFrom,
      Column validTo,
      @Nullable Column current,
      MergeOptions options,
      RunValues values) {
    this.validFrom = validFrom;
    this.validTo = validTo;
    this.current = current;
    this.options = options;
    this.values = values;
    AsOf end = options.openEnd();
    openEnd = end == null ? null : end.literalFor(validTo);
  }

  /** A SQL literal. */
  String asOf() {
    return values.of("as_of", () -> checkedAsOf().literalFor(validTo));
  }

  /** The same for messages. */
  String asOfText() {
    return checkedAsOf().textFor(validTo);
  }

  /** A version's end, which is NULL while it is open. */
  String end() {
    return end(storedEnd());
  }

  /**
   * The same, given the column in another type. Vectorized, Hive 3 gives 0 for a cast around the
   * IF.
   */
  String end(String value) {
    return openEnd == null
        ? value
        : "IF(" + storedEnd() + " >= " + openEnd + ", NULL, " + value + ")";
  }

  String isOpen() {
    return openEnd == null ? storedEnd() + " IS NULL" : endIs(">=", openEnd);
  }

  /** Without a sequence, versions that ended before the batch have no bearing on it. */
  String notEndedEarlier() {
    return endIs(">=", asOf());
  }

  String endsLater() {
    return endIs(">", asOf());
  }

  /** Hive updates no column that places a row in its files, so such a row is written anew. */
  boolean endsByRewriting() {
    return validTo.layout() != Column.Layout.PLAIN
        || (current != null && current.layout() != Column.Layout.PLAIN);
  }

  /** What the columns that show an end get, given one that is NULL for an open version. */
  Map<Column, String> endColumns(String end) {
    Map<Column, String> columns = new LinkedHashMap<>();
    columns.put(
        validTo,
        openEnd == null
            ? end
            : "coalesce(" + end + ", CAST(" + openEnd + " AS " + validTo.type() + "))");
    if (current != null) {
      columns.put(current, "(" + end + " IS NULL)");
    }
    return columns;
  }

  private String endIs(String comparison, String time) {
    return "(" + storedEnd() + " IS NULL OR " + storedEnd() + " " + comparison + " " + time + ")";
  }

  private String storedEnd() {
    return Target.stored(validTo);
  }

  private AsOf checkedAsOf() {
    AsOf end = options.openEnd();
    if (end != null && !options.asOf().isBefore(end, validTo)) {
      throw Option.AS_OF.refuse(
          "is "
              + options.asOf().textFor(validTo)
              + ", but must be before "
              + Option.OPEN_END
              + ".");
    }
    return options.asOf();
  }
}
