package org.hivemerge.cli;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hivemerge.core.jobs.Review;
import org.hivemerge.core.rules.Change;
import org.hivemerge.hive.client.Rows;
import org.jspecify.annotations.Nullable;

/** The two results of diff.hql or changes.hql. */
final class Changes {
  private static final List<String> VALUES = Arrays.asList("old_value", "new_value");

  private final Rows counts;
  private final Rows rows;

  Changes(List<Rows> results) {
    counts = results.get(0);
    rows = results.get(1);
  }

  Answer answer() {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("counts", counts.rows);
    fields.put("changes", rows.rows);
    String details =
        counts.rows.isEmpty()
            ? ""
            : TextTable.of(counts)
                + (rows.rows.isEmpty() ? "" : "\n\n" + quotedRows() + noteOfLimit())
                + noteOfUnknown();
    return new Answer(
        Exit.OK,
        details.isEmpty() ? "unchanged" : "changed",
        details.isEmpty() ? "There are no changes." : details,
        fields,
        keysByAction(),
        details);
  }

  private Map<String, Long> keysByAction() {
    Map<String, Long> keys = new LinkedHashMap<>();
    EnumSet.range(Change.Action.INSERT, Change.Action.DELETE)
        .forEach(action -> keys.put(action.label(), 0L));
    for (int row = 0; row < counts.rows.size(); row++) {
      if (counts.rows.get(row).get("column_name") == null) {
        keys.put(counts.text(row, "action"), Long.parseLong(counts.text(row, "keys")));
      }
    }
    return keys;
  }

  private String noteOfUnknown() {
    return counts.rows.stream().anyMatch(row -> Review.UNKNOWN.equals(row.get("action")))
        ? "\nA column with the action unknown is overwritten. A key that changed only there is not shown."
        : "";
  }

  private String noteOfLimit() {
    Set<List<@Nullable Object>> shown = new HashSet<>();
    rows.rows.forEach(row -> shown.add(Arrays.asList(row.get("action"), row.get("key"))));
    return shown.size() < keysByAction().values().stream().mapToLong(Long::longValue).sum()
        ? "\nMore keys have changes. --limit shows them."
        : "";
  }

  /** Quotes tell NULL from any text, and show the spaces around one. */
  private String quotedRows() {
    List<Map<String, @Nullable Object>> quoted = new ArrayList<>();
    for (Map<String, @Nullable Object> row : rows.rows) {
      Map<String, @Nullable Object> shown = new HashMap<>(row);
      if (row.get("column_name") != null) {
        VALUES.forEach(column -> shown.put(column, quote(row.get(column))));
      }
      quoted.add(shown);
    }
    return TextTable.of(rows.columns, quoted);
  }

  private static String quote(@Nullable Object value) {
    return value == null
        ? "NULL"
        : "'" + value.toString().replace("\\", "\\\\").replace("'", "\\'") + "'";
  }
}
