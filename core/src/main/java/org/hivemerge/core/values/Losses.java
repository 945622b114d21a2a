package org.hivemerge.core.values;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.hivemerge.core.error.Messages;
import org.jspecify.annotations.Nullable;

/**
 * Finds and words the values that a cast or ORC would change. It takes those of {@link
 * PlainValues}.
 */
public final class Losses {
  private static final String CANNOT_HOLD = " cannot hold ";

  private static final String SEPARATOR = "\n";

  private Losses() {}

  /**
   * Tells whether a cast changed a value's meaning.
   *
   * @param padded true for a CHAR, in which the spaces at the end of a text mean nothing
   */
  public static boolean isSpoiltByCast(
      @Nullable Object original, @Nullable Object cast, boolean padded) {
    return !PlainValues.survived(padded ? PlainValues.unpadded(original) : original, cast);
  }

  public static String ofValue(String column, @Nullable Object value) {
    return ofKind(column, PlainValues.show(value));
  }

  /** Takes words for a kind of value. */
  public static String ofKind(String column, String values) {
    return Messages.oneLine(column) + CANNOT_HOLD + values;
  }

  /** The start of such a text, which shows no value. */
  public static String columnIn(String loss) {
    return loss.substring(0, loss.indexOf(CANNOT_HOLD));
  }

  /** Takes results of {@link #columnIn}. */
  public static boolean concern(Set<String> columns, String column) {
    return columns.contains(Messages.oneLine(column));
  }

  /** One text for all the losses of a row. */
  public static String join(List<String> losses) {
    return String.join(SEPARATOR, losses);
  }

  public static List<String> split(String losses) {
    return Arrays.asList(losses.split(SEPARATOR, -1));
  }
}
