package org.hivemerge.cli.file;

import java.util.ArrayList;
import java.util.List;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.options.Limits;
import org.hivemerge.core.schema.ColumnType;

/** The rows below a file's header. An empty cell stands for NULL. */
public final class Sheet {
  public final List<String> columns = new ArrayList<>();
  public final List<List<String>> rows = new ArrayList<>();

  private final String file;
  private final Header header;
  private final List<ColumnType> types = new ArrayList<>();
  private final NumberStyle numbers;

  Sheet(String file, Header header, NumberStyle numbers) {
    this.file = file;
    this.header = header;
    this.numbers = numbers;
    if (header.width() > Limits.COLUMNS) {
      throw CsvFile.refusal(
          file, "has " + header.width() + " columns, but the limit is " + Limits.COLUMNS + ".");
    }
    for (int i = 0; i < header.width(); i++) {
      String name = header.names.get(i);
      if (columns.contains(name)) {
        throw CsvFile.refusal(
            file, "has two columns named " + Messages.quote(name) + ". Rename or delete one.");
      }
      if (!name.isEmpty()) {
        columns.add(name);
      }
      types.add(header.typeAt(i));
    }
  }

  void add(long line, List<String> cells) {
    if (cells.stream().allMatch(String::isEmpty)) {
      return;
    }
    List<String> row = new ArrayList<>();
    for (int i = 0; i < cells.size(); i++) {
      String cell = cells.get(i);
      String column = i < header.width() ? header.names.get(i) : "";
      if (!column.isEmpty()) {
        row.add(
            numbers.plain(
                cell,
                types.get(i),
                advice -> refusal(line, "an unclear number in the column " + column, advice)));
      } else if (!cell.isEmpty()) {
        throw refusal(
            line,
            "a value in cell " + (i + 1),
            "The header names no column there. Put a value that holds the separator in quotes.");
      }
    }
    if (row.size() < columns.size()) {
      throw refusal(
          line,
          Messages.count(cells.size(), "cell"),
          "The header has "
              + columns.size()
              + ". Complete the row, or delete it if it is a note or a total.");
    }
    if (cells.equals(header.cells)) {
      throw refusal(line, "its header again", "Delete that row.");
    }
    rows.add(row);
  }

  private Refusal refusal(long line, String found, String advice) {
    return CsvFile.refusal(file, "has " + found + " on line " + line + ". " + advice);
  }
}
