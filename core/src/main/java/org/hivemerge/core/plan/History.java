package org.hivemerge.core.plan;

import org.hivemerge.core.options.AsOf;
import org.hivemerge.core.schema.Column;
import org.jspecify.annotations.Nullable;

/** The columns and the time of a type 2 merge, as SQL over the target's alias {@code t}. */
final class History {
  final @Nullable Column validFrom;
  final Column validTo;
  private final AsOf asOf;

  History(@Nullable Column validFrom, Column validTo, AsOf asOf) {
    this.validFrom = validFrom;
    this.validTo = validTo;
    this.asOf = asOf;
  }

  /** A SQL literal. */
  String asOf() {
    return asOf.literalFor(validTo);
  }

  /** The same for messages. */
  String asOfText() {
    return asOf.textFor(validTo);
  }

  /** A version's end, which is NULL while it is open. */
  String end() {
    return Target.stored(validTo);
  }

  String isOpen() {
    return end() + " IS NULL";
  }

  /** Without a sequence, versions that ended before the batch have no bearing on it. */
  String notEndedEarlier() {
    return "(" + isOpen() + " OR " + end() + " >= " + asOf() + ")";
  }

  String endsLater() {
    return "(" + isOpen() + " OR " + end() + " > " + asOf() + ")";
  }
}
