package org.hivemerge.cli;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.hivemerge.core.ledger.StepField;
import org.hivemerge.core.ledger.StepRecord;
import org.hivemerge.core.ledger.TableStatus;
import org.hivemerge.core.record.Clutter;
import org.jspecify.annotations.Nullable;

/** The status of some tables, with a line for each. */
final class StatusBoard {
  private static final List<String> COLUMNS_OF_TEXT =
      Arrays.asList(
          "target",
          "state",
          "code",
          "recorded_at",
          "run",
          "source_rows",
          "inserted",
          "updated",
          "deleted",
          "rejected",
          "last_done_at",
          Clutter.FOLDERS,
          Clutter.HIDDEN_ROWS);

  private final Map<String, TableStatus> tables;
  private final Map<String, Map<String, @Nullable Object>> newestJobs;
  private final @Nullable Duration maxAge;
  private final Instant now = Instant.now();

  /** Takes the first row of the history of each table whose record has been read. */
  StatusBoard(
      Map<String, TableStatus> tables,
      Map<String, Map<String, @Nullable Object>> newestJobs,
      @Nullable Duration maxAge) {
    this.newestJobs = newestJobs;
    this.tables = tables;
    this.maxAge = maxAge;
  }

  /** Only a monitor, which gives an age, gets one. A ledger without merges may be the wrong one. */
  boolean raisesAlarm() {
    return maxAge != null
        && (tables.isEmpty()
            || tables.values().stream().anyMatch(table -> table.isInTrouble() || isOverdue(table)));
  }

  String text() {
    List<String> columns = new ArrayList<>(COLUMNS_OF_TEXT);
    if (maxAge != null) {
      columns.add(columns.indexOf("code"), "overdue");
    }
    return tables.isEmpty() ? "The ledger has no merges." : TextTable.of(columns, rows());
  }

  Map<String, ?> fields() {
    return Collections.singletonMap("tables", rows());
  }

  private List<Map<String, @Nullable Object>> rows() {
    return tables.entrySet().stream()
        .map(table -> row(table.getKey(), table.getValue()))
        .collect(Collectors.toList());
  }

  private Map<String, @Nullable Object> row(String target, TableStatus status) {
    StepRecord last = status.last();
    Map<String, @Nullable Object> row = new LinkedHashMap<>();
    row.put("target", target);
    row.put("state", Objects.toString(last.get(StepField.STATE), "never"));
    row.put("overdue", maxAge == null ? null : isOverdue(status));
    row.put("code", last.get(StepField.CODE));
    row.put("recorded_at", timeOf(last));
    row.put("run", last.get(StepField.RUN));
    row.putAll(last.counts());
    row.put("last_done_at", timeOf(status.lastDone()));
    for (String column : Arrays.asList(Clutter.FOLDERS, Clutter.HIDDEN_ROWS)) {
      row.put(column, newestJobs.getOrDefault(target, Collections.emptyMap()).get(column));
    }
    return row;
  }

  private boolean isOverdue(TableStatus table) {
    return maxAge != null && table.isOverdue(maxAge, now);
  }

  private static @Nullable String timeOf(StepRecord record) {
    return record.get(StepField.RECORDED_AT) == null
        ? null
        : Instant.ofEpochMilli(record.number(StepField.RECORDED_AT))
            .truncatedTo(ChronoUnit.SECONDS)
            .toString();
  }
}
