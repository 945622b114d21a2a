package org.hivemerge.cli.file;

import java.util.function.Function;
import java.util.regex.Pattern;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.schema.ColumnType;
import org.jspecify.annotations.Nullable;

/** How a file spells its numbers. Where 1.234 could mean two things, the user must say which. */
final class NumberStyle {
  private static final Pattern WITH_COMMA =
      Pattern.compile("[-+]?(\\d+|[1-9]\\d{0,2}(\\.\\d{3})+)(,\\d+)?");
  private static final Pattern WITH_POINT =
      Pattern.compile("[-+]?(\\d+|[1-9]\\d{0,2}(,\\d{3})+)(\\.\\d+)?");
  private static final Pattern SHORTENED =
      Pattern.compile("[-+]?\\d([.,]\\d{1,5})?E\\+(1[1-9]|[2-9]\\d)");

  private final char separator;
  private final @Nullable Character decimalMark;

  NumberStyle(char separator, @Nullable Character decimalMark) {
    this.separator = separator;
    this.decimalMark = decimalMark;
  }

  /** Gives a cell as the merge's casts read it. Takes the way from a fault to its refusal. */
  String plain(String cell, ColumnType type, Function<String, Refusal> refusal) {
    boolean isExact =
        type.kind() == ColumnType.Kind.INTEGER || type.kind() == ColumnType.Kind.DECIMAL;
    if (!isExact && type.kind() != ColumnType.Kind.FLOATING) {
      return cell;
    }
    if (isExact && SHORTENED.matcher(cell).matches()) {
      throw refusal.apply(
          "Excel writes a long number so, without its last digits. Format the column as a number or as text, and save the file again.");
    }
    if (decimalMark == null) {
      // Excel writes semicolons where the decimal mark is a comma.
      boolean mayHaveOtherMark = cell.contains(",") || (separator != ',' && cell.contains("."));
      if (mayHaveOtherMark
          && (WITH_COMMA.matcher(cell).matches()
              || (cell.contains(",") && WITH_POINT.matcher(cell).matches()))) {
        throw refusal.apply(
            "Say how the file spells numbers, with --decimal-mark , or --decimal-mark . (a point).");
      }
      return cell;
    }
    if (decimalMark == '.') {
      return WITH_POINT.matcher(cell).matches() ? cell.replace(",", "") : cell;
    }
    if (WITH_COMMA.matcher(cell).matches()) {
      return cell.replace(".", "").replace(',', '.');
    }
    if (cell.contains(".")) {
      throw refusal.apply("That is no number with a decimal comma.");
    }
    return cell.replace(',', '.');
  }
}
