package org.hivemerge.core.columns;

import java.io.Serializable;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.values.Losses;
import org.jspecify.annotations.Nullable;

/** The audit columns, which a merge sets in each row that it adds or changes. */
public final class Stamps implements Serializable {
  private static final long serialVersionUID = 1L;

  private static final DateTimeFormatter TIME = formatter("uuuu-MM-dd HH:mm:ss.SSS");
  private static final DateTimeFormatter DAY = formatter("uuuu-MM-dd");
  private static final DateTimeFormatter BATCH_NAME = formatter("'merge-'uuuuMMdd'T'HHmmss.SSS");

  private final @Nullable Column writtenAt;
  private final @Nullable Column writtenBy;

  Stamps(@Nullable Column writtenAt, @Nullable Column writtenBy) {
    this.writtenAt = writtenAt;
    this.writtenBy = writtenBy;
  }

  public static String textOf(Instant time) {
    return TIME.format(time);
  }

  /** The run's token, or else a name for the merge that began at this time. */
  public static String writer(Instant start, @Nullable String token) {
    return token == null ? BATCH_NAME.format(start) : token;
  }

  /** Each column's value, as a text that casts to its type. */
  public Map<Column, String> values(Instant start, @Nullable String token) {
    Map<Column, String> values = new LinkedHashMap<>();
    if (writtenAt != null) {
      values.put(
          writtenAt, (writtenAt.type().kind() == ColumnType.Kind.DATE ? DAY : TIME).format(start));
    }
    if (writtenBy != null) {
      String writer = writer(start, token);
      if (writer.codePointCount(0, writer.length()) > writtenBy.type().size()) {
        throw Refusal.of(
            ErrorCode.MERGE_LOSSY_CAST,
            Losses.ofValue("Column " + writtenBy + " " + writtenBy.type(), writer)
                + ". Widen it, or give the run a shorter token.");
      }
      values.put(writtenBy, writer);
    }
    return values;
  }

  /** No update may change a partition or bucket column. */
  boolean placeRows() {
    return Stream.of(writtenAt, writtenBy)
        .anyMatch(column -> column != null && column.layout() != Column.Layout.PLAIN);
  }

  private static DateTimeFormatter formatter(String pattern) {
    return DateTimeFormatter.ofPattern(pattern, Locale.ROOT).withZone(ZoneOffset.UTC);
  }
}
