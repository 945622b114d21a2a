package org.hivemerge.cli;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.values.PlainValues;
import org.hivemerge.hive.client.Rows;

/** Lays rows out under their headings, in aligned columns. */
final class TextTable {
  private static final int WIDEST_ALIGNED = 400;

  private TextTable() {}

  static String of(Rows result) {
    return of(result.columns, result.rows);
  }

  /** A value that is null or missing stays empty, and control characters are spelt out. */
  static String of(Collection<String> columns, List<? extends Map<String, ?>> rows) {
    List<StringBuilder> lines = new ArrayList<>();
    for (int line = 0; line <= rows.size(); line++) {
      lines.add(new StringBuilder());
    }
    for (String column : columns) {
      int start = lines.stream().mapToInt(StringBuilder::length).max().orElse(0);
      for (int line = 0; line < lines.size(); line++) {
        StringBuilder text = lines.get(line);
        // One long value must not make every line as long.
        while (text.length() < Math.min(start, WIDEST_ALIGNED)) {
          text.append(' ');
        }
        String value = line == 0 ? column : Objects.toString(rows.get(line - 1).get(column), "");
        text.append(Messages.oneLine(value)).append("  ");
      }
    }
    return lines.stream()
        .map(line -> String.valueOf(PlainValues.unpadded(line.toString())))
        .collect(Collectors.joining("\n"));
  }
}
