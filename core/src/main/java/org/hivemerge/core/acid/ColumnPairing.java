package org.hivemerge.core.acid;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** How the columns of an ORC file relate to those of its table, going by their names. */
public enum ColumnPairing {
  /** Names and positions agree, or the file's columns have no names of their own. */
  ALIKE,
  /** Some names have other positions, or are missing on one side only. */
  MOVED,
  /** Some positions have other names, and no name has moved. */
  RENAMED,
  /** Both at once. */
  UNCLEAR;

  /** The setting by which Hive ignores the names. It is on in Hive 4, and off in Hive 3. */
  public static final String BY_POSITION = "orc.force.positional.evolution";

  /** Takes the table's names in lower case. */
  public static ColumnPairing of(List<String> fileNames, List<String> table) {
    List<String> file =
        fileNames.stream().map(name -> name.toLowerCase(Locale.ROOT)).collect(Collectors.toList());
    int shared = Math.min(file.size(), table.size());
    if (file.subList(0, shared).equals(table.subList(0, shared))
        || file.stream().allMatch(name -> name.matches("_col\\d+"))) {
      return ALIKE;
    }
    if (table.containsAll(file) || file.containsAll(table.subList(0, shared))) {
      return MOVED;
    }
    return IntStream.range(0, file.size())
            .anyMatch(i -> table.contains(file.get(i)) && table.indexOf(file.get(i)) != i)
        ? UNCLEAR
        : RENAMED;
  }
}
