package org.hivemerge.core.options;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.hivemerge.core.error.Messages;
import org.jspecify.annotations.Nullable;

/** The options that describe a dimension table's own conventions. Null stands for none. */
public final class DimensionOptions {
  private final List<String> overwrite;
  private final List<String> overwriteAll;
  private final List<String> currentValues = new ArrayList<>();
  private final @Nullable String versionId;
  private final @Nullable String writtenAt;
  private final @Nullable String writtenBy;
  private final @Nullable EndUnit inclusiveEnd;
  private final @Nullable TimeFormat timeFormat;
  private final @Nullable AsOf firstFrom;

  DimensionOptions(GivenOptions given, boolean keepsHistory) {
    overwrite = keepsHistory ? given.columns(Option.OVERWRITE) : Collections.emptyList();
    overwriteAll = keepsHistory ? given.columns(Option.OVERWRITE_ALL) : Collections.emptyList();
    versionId = given.column(Option.VERSION_ID);
    writtenAt = given.column(Option.WRITTEN_AT);
    writtenBy = given.column(Option.WRITTEN_BY);
    String unit = given.unlessNone(Option.INCLUSIVE_END);
    inclusiveEnd = unit == null ? null : EndUnit.named(unit);
    timeFormat = given.timeFormat();
    String first = given.unlessNone(Option.FIRST_FROM);
    firstFrom = first == null ? null : AsOf.parse(Option.FIRST_FROM, first);
    readCurrentValues(given);
    Stream.of(
            Option.OVERWRITE,
            Option.OVERWRITE_ALL,
            Option.INCLUSIVE_END,
            Option.TIME_FORMAT,
            Option.FIRST_FROM)
        .forEach(
            option ->
                given.requireOnlyIf(
                    option,
                    keepsHistory || given.unlessNone(option) == null,
                    Option.SCD + " is 2"));
  }

  /** The columns that are written into the version in force. */
  public List<String> overwrite() {
    return overwrite;
  }

  /** Those that are written into every version. */
  public List<String> overwriteAll() {
    return overwriteAll;
  }

  public @Nullable String versionId() {
    return versionId;
  }

  public @Nullable String writtenAt() {
    return writtenAt;
  }

  public @Nullable String writtenBy() {
    return writtenBy;
  }

  public @Nullable EndUnit inclusiveEnd() {
    return inclusiveEnd;
  }

  public @Nullable TimeFormat timeFormat() {
    return timeFormat;
  }

  public @Nullable AsOf firstFrom() {
    return firstFrom;
  }

  /** The flag's values for an open and a closed version, or none for a BOOLEAN. */
  public List<String> currentValues() {
    return Collections.unmodifiableList(currentValues);
  }

  String meaning() {
    return Option.OVERWRITE.meaning(String.join(",", new TreeSet<>(overwrite)))
        + Option.OVERWRITE_ALL.meaning(String.join(",", new TreeSet<>(overwriteAll)))
        + Option.VERSION_ID.meaning(versionId)
        + Option.WRITTEN_AT.meaning(writtenAt)
        + Option.WRITTEN_BY.meaning(writtenBy)
        + Option.INCLUSIVE_END.meaning(inclusiveEnd)
        + Option.TIME_FORMAT.meaning(timeFormat)
        + Option.FIRST_FROM.meaning(firstFrom == null ? null : firstFrom.meaning())
        + Option.CURRENT_VALUES.meaning(String.join(",", currentValues));
  }

  private void readCurrentValues(GivenOptions given) {
    String text = given.unlessNone(Option.CURRENT_VALUES);
    if (text == null) {
      return;
    }
    given.requireOnlyIf(
        Option.CURRENT_VALUES, given.column(Option.CURRENT) != null, Option.CURRENT + " is set");
    for (String value : text.split(",", -1)) {
      currentValues.add(GivenOptions.unquoted(value.trim()));
    }
    if (currentValues.size() != 2
        || currentValues.contains("")
        || currentValues.get(0).equals(currentValues.get(1))) {
      throw Option.CURRENT_VALUES.refuse(
          "is "
              + Messages.quote(text)
              + ", but must be two different values, for open and for closed, such as Y,N.");
    }
  }
}
