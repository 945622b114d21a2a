package org.hivemerge.core.options;

import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.TreeSet;
import org.hivemerge.core.values.Cleaning;
import org.jspecify.annotations.Nullable;

/** The options that say how to take a source that is not one whole, clean row for each change. */
public final class FeedOptions {
  private static final String ALL = "*";

  private final boolean patchesAll;
  private final List<String> patch;
  private final @Nullable String omitted;
  private final @Nullable String datedBy;
  private final @Nullable String snapshotBy;
  private final Cleaning cleaning;
  private final BigDecimal maxRejected;

  FeedOptions(GivenOptions given, Mode mode) {
    patchesAll = ALL.equals(given.get(Option.PATCH));
    patch = patchesAll ? Collections.emptyList() : given.columns(Option.PATCH);
    omitted = patches() ? given.get(Option.OMITTED) : null;
    datedBy = mode.splices() ? given.column(Option.DATED_BY) : null;
    snapshotBy = given.column(Option.SNAPSHOT_BY);
    cleaning = given.cleaning();
    maxRejected = given.share(Option.MAX_REJECTED, "0");
    given.requireOnlyIf(Option.OMITTED, patches(), Option.PATCH + " is set");
    given.requireOnlyIf(
        Option.DATED_BY,
        mode.splices() || given.column(Option.DATED_BY) == null,
        Option.SCD + " is 2 and " + Option.SEQUENCE + " is set");
    if (snapshotBy != null && mode.hasSequence()) {
      throw Option.SNAPSHOT_BY.refuse(
          "and " + Option.SEQUENCE + " both date the source's rows. Set one of them to none.");
    }
  }

  public boolean patches() {
    return patchesAll || !patch.isEmpty();
  }

  /** Tells whether a row may omit any column that neither identifies nor orders it. */
  public boolean patchesAll() {
    return patchesAll;
  }

  /** The columns that the option names one by one. */
  public List<String> patch() {
    return patch;
  }

  /** The text that marks an omitted value, or null if NULL does. */
  public @Nullable String omitted() {
    return omitted;
  }

  public @Nullable String datedBy() {
    return datedBy;
  }

  public @Nullable String snapshotBy() {
    return snapshotBy;
  }

  public Cleaning cleaning() {
    return cleaning;
  }

  public BigDecimal maxRejected() {
    return maxRejected;
  }

  /** Tells whether bad rows may be set aside, instead of refusing their batch. */
  public boolean rejects() {
    return maxRejected.signum() > 0;
  }

  /** The share itself may be raised for a rerun, like that of max_delete. */
  String meaning() {
    return Option.PATCH.meaning(patchesAll ? ALL : String.join(",", new TreeSet<>(patch)))
        + Option.OMITTED.meaning(omitted)
        + Option.DATED_BY.meaning(datedBy)
        + Option.SNAPSHOT_BY.meaning(snapshotBy)
        + Option.TRIM.meaning(cleaning.trims() ? "true" : null)
        + Option.BLANK_IS_NULL.meaning(cleaning.blankIsNull() ? "true" : null)
        + Option.MAX_REJECTED.meaning(rejects() ? "some" : null);
  }
}
