package org.hivemerge.core.columns;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.hivemerge.core.options.Names;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.TableSchema;

/** The columns of a business key. */
public final class Key implements Serializable {
  private static final long serialVersionUID = 1L;

  private static final Pattern QUOTED_NAME = Pattern.compile("`((?:[^`]|``)++)`");

  private final List<Column> columns = new ArrayList<>();

  public Key(TableSchema target, List<String> names) {
    for (String name : names) {
      Column column = Lookup.column(target, Option.KEY, name);
      if (column.type().kind() == ColumnType.Kind.OTHER) {
        throw Option.KEY.refuse(
            "names " + target + "'s column " + column + ", which is nested. Use plain columns.");
      }
      columns.add(column);
    }
  }

  /** The names of the columns in a {@link #signature}. */
  public static List<String> namesIn(String signature) {
    List<String> names = new ArrayList<>();
    for (Matcher name = QUOTED_NAME.matcher(signature); name.find(); ) {
      names.add(name.group(1).replace("``", "`"));
    }
    return names;
  }

  public List<Column> columns() {
    return Collections.unmodifiableList(columns);
  }

  /** In the order of their names, so that a digest does not depend on how the option lists them. */
  public List<Column> sorted() {
    List<Column> sorted = new ArrayList<>(columns);
    sorted.sort(Comparator.comparing(Column::name));
    return sorted;
  }

  /** Two keys with one signature give the same digests. */
  public String signature() {
    return sorted().stream()
        .map(column -> Names.quoted(column.name()) + " " + column.type().family())
        .collect(Collectors.joining(", "));
  }
}
