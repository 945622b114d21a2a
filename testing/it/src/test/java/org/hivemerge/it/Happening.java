package org.hivemerge.it;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One random event of a key. Its value is null for a delete. */
public record Happening(int id, int time, int lsn, String value) {
  public static final String COLUMNS = HiveTest.ID_NAME + ", op STRING, seq INT, lsn INT";

  /** Up to seven events for each key, each in one batch or more, and two of them at some times. */
  public static List<List<Happening>> inBatches(int keys, int count, Random random) {
    List<List<Happening>> batches =
        Stream.<List<Happening>>generate(ArrayList::new).limit(count).toList();
    for (int id = 0; id < keys; id++) {
      for (int place : random.ints(random.nextInt(8), 0, 20).distinct().toArray()) {
        Happening event =
            new Happening(
                id, place / 2, place % 2, new String[] {"a", "a", "b", null}[random.nextInt(4)]);
        do {
          batches.get(random.nextInt(count)).add(event);
        } while (random.nextInt(4) == 0);
      }
    }
    return batches;
  }

  public static String[] rows(List<Happening> events) {
    return events.stream().map(Happening::row).toArray(String[]::new);
  }

  /** The same rows in Spark SQL. */
  public static String query(List<Happening> events) {
    return events.stream()
        .map(
            event ->
                "(%d, %s, %d, %d)"
                    .formatted(
                        event.id,
                        event.value == null ? "NULL, 'D'" : "'" + event.value + "', 'U'",
                        event.time,
                        event.lsn))
        .collect(Collectors.joining(", ", "VALUES ", " AS events (id, name, op, seq, lsn)"));
  }

  private String row() {
    return id + "|" + (value == null ? "\\N|D|" : value + "|U|") + time + "|" + lsn;
  }

  /** The sorted rows of a table of that type, by a naive model. */
  public static List<String> model(Collection<Happening> events, int type) {
    Map<Integer, TreeMap<Integer, String>> values = new HashMap<>();
    events.stream()
        .sorted(Comparator.comparingInt(Happening::lsn))
        .forEach(
            event ->
                values
                    .computeIfAbsent(event.id(), unused -> new TreeMap<>())
                    .put(event.time(), event.value()));
    List<String> rows = new ArrayList<>();
    values.forEach(
        (id, byTime) -> {
          String value = null;
          int since = 0;
          for (Map.Entry<Integer, String> next : byTime.entrySet()) {
            if (!Objects.equals(next.getValue(), value)) {
              if (value != null && type == 2) {
                rows.add(id + "|" + value + "|" + since + "|" + next.getKey());
              }
              value = next.getValue();
              since = next.getKey();
            }
          }
          if (value != null) {
            rows.add(id + "|" + value + (type == 2 ? "|" + since + "|NULL" : ""));
          }
        });
    return rows.stream().sorted().toList();
  }
}
