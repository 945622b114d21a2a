package org.hivemerge.core.values;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some values of a row, by position, as the rules and the memory of events hold them. Each
 * character stands for a byte. The encoding is frozen, and docs/guides/events.md describes it.
 */
public final class Cells {
  public static final char NULL = '-';

  /** The row says nothing of this value, so the previous one stays. */
  public static final char OMITTED = '?';

  /** The value was not kept. */
  public static final char UNKNOWN = '*';

  /** What a row has if the merge looks at no values. */
  public static final Cells NONE = new Cells(Collections.emptyList());

  private static final String LENGTH_END = ":";

  private final List<String> cells;

  /** Takes each cell as {@link #holding} gives it, or as one of the three marks. */
  public Cells(List<String> cells) {
    this.cells = cells;
  }

  public static String holding(@Nullable String value) {
    return value == null ? String.valueOf(NULL) : value.length() + LENGTH_END + value;
  }

  /** The reverse of {@link #toString}. */
  public static Cells parse(String text) {
    List<String> cells = new ArrayList<>();
    for (int start = 0; start < text.length(); ) {
      int end = endOfCell(text, start);
      cells.add(text.substring(start, end));
      start = end;
    }
    return new Cells(cells);
  }

  /** One value of such a text, without the cost of the others. */
  public static @Nullable String valueIn(String text, int position) {
    int start = 0;
    for (int i = 0; i < position && start < text.length(); i++) {
      start = endOfCell(text, start);
    }
    return start < text.length() ? valueOf(text.substring(start, endOfCell(text, start))) : null;
  }

  public int size() {
    return cells.size();
  }

  /** Null for any of the marks. */
  public @Nullable String value(int position) {
    return valueOf(cell(position));
  }

  /** A position past the end is that of a column which was added later. */
  public String cell(int position) {
    return position < cells.size() ? cells.get(position) : String.valueOf(UNKNOWN);
  }

  public boolean is(int position, char mark) {
    return cell(position).charAt(0) == mark;
  }

  @Override
  public String toString() {
    return String.join("", cells);
  }

  private static @Nullable String valueOf(String cell) {
    return Character.isDigit(cell.charAt(0)) ? cell.substring(cell.indexOf(LENGTH_END) + 1) : null;
  }

  private static int endOfCell(String text, int start) {
    if (!Character.isDigit(text.charAt(start))) {
      return start + 1;
    }
    int lengthEnd = text.indexOf(LENGTH_END, start);
    return lengthEnd + 1 + Integer.parseInt(text.substring(start, lengthEnd));
  }
}
