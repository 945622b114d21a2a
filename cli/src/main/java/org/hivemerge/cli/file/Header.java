package org.hivemerge.cli.file;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;

/** A row of a file, read as the names of columns. "Customer ID" names customer_id. */
final class Header {
  private static final Pattern BETWEEN_WORDS = Pattern.compile("[^\\p{L}\\p{N}]+");

  final long rowNumber;
  final List<String> cells;

  /** One for each cell. That of an empty cell is empty. */
  final List<String> names = new ArrayList<>();

  private final List<Column> known;

  Header(long rowNumber, List<String> cells, List<Column> known) {
    this.rowNumber = rowNumber;
    this.cells = cells;
    this.known = known;
    cells.forEach(cell -> names.add(nameFor(cell)));
  }

  int width() {
    return names.size();
  }

  /** STRING, unless the target has the column. */
  ColumnType typeAt(int position) {
    return find(names.get(position)::equals).map(Column::type).orElse(ColumnType.STRING);
  }

  private String nameFor(String heading) {
    Optional<Column> exact = find(heading::equalsIgnoreCase);
    String words = words(heading);
    return (exact.isPresent() ? exact : find(name -> !words.isEmpty() && words(name).equals(words)))
        .map(Column::name)
        .orElse(words);
  }

  private Optional<Column> find(Predicate<String> hasName) {
    return known.stream().filter(column -> hasName.test(column.name())).findFirst();
  }

  private static String words(String heading) {
    return BETWEEN_WORDS
        .matcher(heading.toLowerCase(Locale.ROOT))
        .replaceAll(" ")
        .trim()
        .replace(' ', '_');
  }
}
