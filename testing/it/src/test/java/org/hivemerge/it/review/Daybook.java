package org.hivemerge.it.review;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hivemerge.it.HiveTest;

/** A naive model: what a table's rows say of each key, looked up day by day. */
final class Daybook {
  private static final List<String> COLUMNS = List.of("a", "b", "c");
  private static final String NULL = "NULL";

  /** The first is before all others, and the last after them. */
  private static final List<String> DAYS =
      Stream.concat(Stream.of("1900-01-01"), IntStream.range(-1, 40).mapToObj(Feed::day)).toList();

  /** Each has the id, the values, the start and the end. */
  private final List<List<String>> rows;

  Daybook(HiveTest test, Shape shape, String table) throws SQLException {
    rows = test.rows("SELECT id, a, b, c, " + shape.interval() + " FROM " + table);
  }

  List<String> rows() {
    return HiveTest.joined(rows);
  }

  /** The rows of a diff from this table to another. */
  Set<String> diffTo(Daybook after) {
    Set<String> diff = new HashSet<>();
    for (int id = 0; id < Feed.KEYS; id++) {
      String today = DAYS.get(DAYS.size() - 1);
      List<String> present = compare(id, on(id, today), after.on(id, today));
      diff.addAll(present);
      for (String day : DAYS) {
        compare(id, on(id, day), after.on(id, day)).stream()
            .filter(change -> !present.contains(change))
            .forEach(change -> diff.add("past_" + change));
      }
    }
    return diff;
  }

  /** What changed from each day's eve to the day, in the order of keys and days. */
  List<String> changes(int since, int until) {
    List<String> changes = new ArrayList<>();
    for (int id = 0; id < Feed.KEYS; id++) {
      for (int day = since; day < until; day++) {
        for (String change : compare(id, on(id, Feed.day(day - 1)), on(id, Feed.day(day)))) {
          changes.add(Feed.day(day) + "|" + change);
        }
      }
    }
    return changes;
  }

  /** The rows of counts that belong to these rows of a diff. */
  static List<String> countsOf(Collection<String> diff) {
    Map<String, Set<String>> keys = new HashMap<>();
    for (String row : diff) {
      String[] fields = row.split("\\|", -1);
      Stream.of(NULL, fields[2])
          .forEach(
              column ->
                  keys.computeIfAbsent(fields[0] + "|" + column, unused -> new HashSet<>())
                      .add(fields[1]));
    }
    return keys.entrySet().stream()
        .map(count -> count.getKey() + "|" + count.getValue().size())
        .toList();
  }

  private List<String> on(int id, String day) {
    return rows.stream()
        .filter(row -> row.get(0).equals("" + id))
        .filter(row -> row.get(4).equals(NULL) || row.get(4).compareTo(day) <= 0)
        .filter(row -> row.get(5).compareTo(day) > 0)
        .min(Comparator.comparing(row -> row.get(5)))
        .map(row -> row.subList(1, 4))
        .orElse(List.of());
  }

  private static List<String> compare(int id, List<String> before, List<String> after) {
    if (before.isEmpty() != after.isEmpty()) {
      return List.of((before.isEmpty() ? "insert|" : "delete|") + id + "|NULL|NULL|NULL");
    }
    return IntStream.range(0, before.size())
        .filter(i -> !before.get(i).equals(after.get(i)))
        .mapToObj(
            i -> String.join("|", "update", "" + id, COLUMNS.get(i), before.get(i), after.get(i)))
        .toList();
  }
}
