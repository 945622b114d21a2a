package org.hivemerge.core.values;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** What happens to the source's text before it is cast, compared or read by a predicate. */
public final class Cleaning implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final char BYTE_ORDER_MARK = '\uFEFF';

  private final boolean trims;
  private final boolean blankIsNull;

  public Cleaning(boolean trims, boolean blankIsNull) {
    this.trims = trims;
    this.blankIsNull = blankIsNull;
  }

  public boolean trims() {
    return trims;
  }

  public boolean blankIsNull() {
    return blankIsNull;
  }

  public boolean changesText() {
    return trims || blankIsNull;
  }

  public @Nullable String apply(String text) {
    int start = 0;
    int end = text.length();
    while (trims && start < end && isSpace(text.charAt(start))) {
      start++;
    }
    while (trims && start < end && isSpace(text.charAt(end - 1))) {
      end--;
    }
    return blankIsNull && start == end ? null : text.substring(start, end);
  }

  /** Spreadsheets leave no-break spaces, and a mark before a file's first value. */
  private static boolean isSpace(char c) {
    return Character.isWhitespace(c) || Character.isSpaceChar(c) || c == BYTE_ORDER_MARK;
  }
}
