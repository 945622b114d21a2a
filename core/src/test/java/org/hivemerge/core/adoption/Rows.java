package org.hivemerge.core.adoption;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.hivemerge.core.adoption.VersionGroup.Measure;
import org.hivemerge.core.adoption.VersionGroup.Trait;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableSchema;

/** A table's rows, written as "1|Oslo|NULL" in the order of each key's starts. The key is id. */
final class Rows implements Survey<RuntimeException> {
  private final List<Map<String, String>> rows = new ArrayList<>();

  Rows(TableSchema table, String... lines) {
    for (String line : lines) {
      String[] cells = line.split("\\|", -1);
      Map<String, String> row = new HashMap<>();
      for (int i = 0; i < cells.length; i++) {
        row.put(table.columns().get(i).name(), cells[i]);
      }
      row.values().removeIf("NULL"::equals);
      rows.add(row);
    }
    rows.sort(Comparator.comparing(row -> row.get("id")));
  }

  @Override
  public List<ValueGroup> values(List<Column> columns) {
    List<ValueGroup> groups = new ArrayList<>();
    for (Column column : columns) {
      rows.stream()
          .map(row -> row.getOrDefault(column.name(), "NULL"))
          .collect(Collectors.groupingBy(Rows::shape))
          .forEach(
              (shape, all) ->
                  groups.add(
                      new ValueGroup(
                          column.name(), shape, all.size(), Set.copyOf(all).size(), all.get(0))));
    }
    return groups;
  }

  @Override
  public List<VersionGroup> versions(BoundaryScale boundaries, List<Column> flags) {
    List<VersionGroup> groups = new ArrayList<>();
    Column startColumn = boundaries.start().orElse(null);
    for (int i = 0; i < rows.size(); i++) {
      BigDecimal start = position(i, startColumn, boundaries);
      BigDecimal end = position(i, boundaries.end(), boundaries);
      BigDecimal next = haveOneKey(i, i + 1) ? position(i + 1, startColumn, boundaries) : null;
      Set<Trait> traits = traits(boundaries, start, end, next);
      if (!haveOneKey(i - 1, i)) {
        traits.add(Trait.FIRST);
      }
      Map<Measure, Range> ranges = new EnumMap<>(Measure.class);
      measure(ranges, Measure.START, start);
      measure(ranges, Measure.END, end);
      measure(ranges, Measure.DISTANCE, end == null || next == null ? null : next.subtract(end));
      Map<String, String> values = new HashMap<>(rows.get(i));
      values.keySet().retainAll(flags.stream().map(Column::name).toList());
      groups.add(new VersionGroup(1, traits, ranges, values));
    }
    return groups;
  }

  private static Set<Trait> traits(
      BoundaryScale boundaries, BigDecimal start, BigDecimal end, BigDecimal next) {
    Map<Trait, Boolean> traits =
        Map.of(
            Trait.EARLY,
            isAtMost(start, boundaries.earlyUntil().orElse(null))
                || (boundaries.areTimes() && start != null && start.signum() == 0),
            Trait.UNENDED,
            end == null,
            Trait.FAR,
            isAtMost(boundaries.farFrom().orElse(null), end)
                || (end != null
                    && next == null
                    && boundaries.largeNumbers().contains(end.longValue())),
            Trait.MIDNIGHT,
            end != null && end.remainder(BigDecimal.valueOf(86_400)).signum() == 0,
            Trait.INVERTED,
            start != null && end != null && !isAtMost(start, end),
            Trait.MISPLACED,
            start == null || (next != null && !isAtMost(end, next)));
    Set<Trait> held = EnumSet.copyOf(traits.keySet());
    held.removeIf(trait -> !traits.get(trait));
    return held;
  }

  private static boolean isAtMost(BigDecimal left, BigDecimal right) {
    return left != null && right != null && left.compareTo(right) <= 0;
  }

  private static void measure(Map<Measure, Range> ranges, Measure measure, BigDecimal value) {
    if (value != null) {
      ranges.put(measure, new Range(value, value));
    }
  }

  private boolean haveOneKey(int row, int next) {
    return row >= 0
        && next < rows.size()
        && rows.get(row).get("id").equals(rows.get(next).get("id"));
  }

  private BigDecimal position(int row, Column column, BoundaryScale boundaries) {
    String text = column == null ? null : rows.get(row).get(column.name());
    if (text == null) {
      return null;
    }
    if (!boundaries.areTimes()) {
      return new BigDecimal(text);
    }
    String digits = text.replaceAll("\\D", "") + "0".repeat(15);
    LocalDateTime time =
        LocalDateTime.parse(digits.substring(0, 14), DateTimeFormatter.ofPattern("uuuuMMddHHmmss"));
    return BigDecimal.valueOf(time.toEpochSecond(ZoneOffset.UTC))
        .add(new BigDecimal("0." + digits.substring(14, 23)));
  }

  private static String shape(String value) {
    if (value.equals("NULL")) {
      return ValueGroup.MISSING;
    }
    return value.matches(ValueGroup.TIME) ? value.replaceAll("\\d", "9") : ValueGroup.OTHER;
  }
}
