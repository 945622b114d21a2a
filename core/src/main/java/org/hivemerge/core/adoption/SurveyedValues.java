package org.hivemerge.core.adoption;

import java.util.Arrays;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hivemerge.core.schema.Column;

/** What is known of the values of some columns. */
final class SurveyedValues {
  private static final String FIELDS = "yyyyMMddHHmmssSSSSSSSSS";

  private final List<ValueGroup> groups;

  SurveyedValues(List<ValueGroup> groups) {
    this.groups = groups;
  }

  SurveyedValues of(Column... columns) {
    return new SurveyedValues(
        groups.stream()
            .filter(
                group -> Arrays.stream(columns).map(Column::name).anyMatch(group.column::equals))
            .collect(Collectors.toList()));
  }

  long rows() {
    return groups.stream().mapToLong(group -> group.rows).sum();
  }

  /** The rows whose value is not NULL. */
  long filled() {
    return present().mapToLong(group -> group.rows).sum();
  }

  long distinct() {
    return present().mapToLong(group -> group.distinct).sum();
  }

  /** The patterns of the values that spell a time. */
  NavigableSet<String> timePatterns() {
    return present()
        .filter(group -> !group.shape.equals(ValueGroup.OTHER))
        .map(group -> pattern(group.shape))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** A value that spells no time. */
  Optional<String> otherValue() {
    return present()
        .filter(group -> group.shape.equals(ValueGroup.OTHER))
        .map(group -> group.example)
        .findFirst();
  }

  boolean areTimes() {
    return filled() > 0 && !otherValue().isPresent();
  }

  /** Tells times of any format, even an unknown one, from names and codes. */
  boolean mayBeTimes() {
    return !timePatterns().isEmpty() || otherValue().orElse("0").matches("(?s)\\d.*");
  }

  private Stream<ValueGroup> present() {
    return groups.stream().filter(group -> !group.shape.equals(ValueGroup.MISSING));
  }

  private static String pattern(String shape) {
    StringBuilder pattern = new StringBuilder();
    int digits = 0;
    for (int i = 0; i < shape.length(); i++) {
      pattern.append(shape.charAt(i) == '9' ? FIELDS.charAt(digits++) : shape.charAt(i));
    }
    return pattern.toString();
  }
}
