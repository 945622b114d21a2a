package org.hivemerge.core.ledger;

import java.time.Instant;
import java.util.function.LongPredicate;
import java.util.regex.Pattern;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.options.AsOf;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;

/**
 * The rollbacks that a target has had, and the rule that tells which completed merges they took
 * back. The target's own properties list them, because a rollback cannot know all ledgers.
 */
public final class Rollbacks {
  private static final String PREFIX = "hive_merge.rollback.";
  private static final Pattern PROPERTY = Pattern.compile(Pattern.quote(PREFIX) + "\\d{1,18}");

  private Rollbacks() {}

  /** The name of the property that holds the since of the rollback which began at this time. */
  public static String propertyFor(Instant start) {
    return PREFIX + start.toEpochMilli();
  }

  public static boolean isProperty(String name) {
    return PROPERTY.matcher(name).matches();
  }

  /**
   * Tells whether a later rollback may have taken a merge's work back.
   *
   * @param options those that the merge was completed with
   * @param wasRestored tells by its start whether a rollback has itself been taken back
   */
  public static boolean mayHaveUndone(
      StepRecord done, MergeOptions options, LongPredicate wasRestored) {
    // An operator's mark has no digest, and counts from when it was made.
    long began =
        done.number(
            done.get(StepField.DIGEST) == null ? StepField.RECORDED_AT : StepField.STARTED_AT);
    return options.given().targetProperties().entrySet().stream()
        .filter(property -> isProperty(property.getKey()))
        .filter(
            rollback ->
                startOf(rollback.getKey()) > began && !wasRestored.test(startOf(rollback.getKey())))
        .anyMatch(rollback -> !liesBefore(rollback.getValue(), options, began));
  }

  private static long startOf(String property) {
    return Long.parseLong(property.substring(PREFIX.length()));
  }

  /** Events and stacked extracts have times of their own, which no record holds. */
  private static boolean liesBefore(String since, MergeOptions options, long began) {
    if (options.mode().hasSequence() || options.isStack()) {
      return false;
    }
    AsOf asOf =
        options.asOf().isDefault()
            ? AsOf.parse(Option.AS_OF, Instant.ofEpochMilli(began).toString())
            : options.asOf();
    try {
      return asOf.isBefore(AsOf.parse(Option.SINCE, since));
    } catch (Refusal editedByHand) {
      return false;
    }
  }
}
