package org.hivemerge.core.columns;

import java.util.Objects;
import java.util.Optional;
import org.hivemerge.core.options.AsOf;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Column;
import org.jspecify.annotations.Nullable;

/**
 * The columns that say when a type 2 version holds, and the times that a merge writes into them.
 */
public final class History {
  private final @Nullable Column validFrom;
  private final Column validTo;
  private final @Nullable Column current;
  private final MergeOptions options;

  History(
      @Nullable Column validFrom, Column validTo, @Nullable Column current, MergeOptions options) {
    this.validFrom = validFrom;
    this.validTo = validTo;
    this.current = current;
    this.options = options;
    // It refuses an open end that the column cannot hold.
    openEnd().ifPresent(end -> end.valueFor(validTo));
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
    return Optional.ofNullable(options.openEnd());
  }

  /** The time of the batch. Only its use checks it, because a plan is written without one. */
  public AsOf asOf() {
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

  /** The same for messages. */
  public String asOfText() {
    return asOf().textFor(validTo);
  }

  /**
   * No update may change a column that places a row in its files, so such a row is written anew.
   */
  public boolean endsByRewriting() {
    return validTo.layout() != Column.Layout.PLAIN
        || (current != null && current.layout() != Column.Layout.PLAIN);
  }
}
