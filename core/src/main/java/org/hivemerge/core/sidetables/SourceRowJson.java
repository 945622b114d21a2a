package org.hivemerge.core.sidetables;

import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.values.Losses;
import org.hivemerge.core.values.PlainCasts;
import org.jspecify.annotations.Nullable;

/**
 * Reads the column source_row of a rejected row. No parser of JSON would do: it would round a
 * number's digits, and fail on a map whose keys Hive has not quoted.
 */
public final class SourceRowJson {
  private static final Pattern TOKEN =
      Pattern.compile("(?s)\"((?:[^\"\\\\]++|\\\\.)*+)\"|[^\\s\"\\[\\]{}:,]++|[\\[\\]{}]");
  private static final Pattern ESCAPE = Pattern.compile("(?s)\\\\(?:u(\\p{XDigit}{4})|(.))");

  private SourceRowJson() {}

  /** Gives a field the column's type. Returns null if that would lose something. */
  public static @Nullable Object valueOf(String row, String name, ColumnType type) {
    String field = fieldOf(row, name);
    if (field == null) {
      return null;
    }
    if (type.kind() == ColumnType.Kind.BINARY) {
      try {
        return Base64.getMimeDecoder().decode(field);
      } catch (IllegalArgumentException wasText) {
        return null;
      }
    }
    Object value = PlainCasts.apply(field, type);
    return Losses.isSpoiltByCast(field, value, type.isPadded()) ? null : value;
  }

  /** Such a row could be anyone's. */
  public static boolean lacksKey(String row, List<Column> key) {
    return key.stream().anyMatch(part -> valueOf(row, part.name(), part.type()) == null);
  }

  /** Null for a field that is missing, null or nested. */
  private static @Nullable String fieldOf(String row, String name) {
    int depth = 0;
    String field = null;
    for (Matcher token = TOKEN.matcher(row); token.find(); ) {
      boolean opens = token.group().equals("[") || token.group().equals("{");
      if (depth == 1 && field == null) {
        field = textOf(token);
      } else if (depth == 1 && name.equals(field)) {
        return opens || token.group().equals("null") ? null : textOf(token);
      } else {
        field = null;
      }
      depth += opens ? 1 : token.group().equals("]") || token.group().equals("}") ? -1 : 0;
    }
    return null;
  }

  @SuppressWarnings("JdkObsolete") // Java 8 appends to nothing else.
  private static String textOf(Matcher token) {
    if (token.group(1) == null) {
      return token.group();
    }
    StringBuffer text = new StringBuffer();
    Matcher escape = ESCAPE.matcher(token.group(1));
    while (escape.find()) {
      escape.appendReplacement(text, "");
      text.append(
          escape.group(1) == null
              ? unescaped(escape.group(2).charAt(0))
              : (char) Integer.parseInt(escape.group(1), 16));
    }
    return escape.appendTail(text).toString();
  }

  private static char unescaped(char letter) {
    int control = "bfnrt".indexOf(letter);
    return control < 0 ? letter : "\b\f\n\r\t".charAt(control);
  }
}
