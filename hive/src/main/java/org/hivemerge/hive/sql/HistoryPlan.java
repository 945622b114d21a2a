package org.hivemerge.hive.sql;

import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.hivemerge.core.columns.Stamps;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.record.Job;
import org.hivemerge.core.record.Job.Field;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.TableName;

/** Prints the jobs in a target's record, without reading any table. */
public final class HistoryPlan {
  private HistoryPlan() {}

  /** Takes the jobs to show, the newest first. */
  public static PhasePlan of(TableName target, List<Job> jobs) {

    String names = Sql.list(Sql.each(row(Job.NONE).keySet(), Sql::name));
    // Hive takes the columns' types from a row, so there must be one.
    List<String> values =
        Sql.each(
            jobs.isEmpty() ? Collections.singletonList(Job.NONE) : jobs,
            job -> String.join(", ", row(job).values()));
    return PhasePlan.reporting(
        jobs.isEmpty() ? "No job has run on " + target + " yet" : "Listing the jobs of " + target,
        Sql.lines(
            "SELECT stack(" + values.size() + ",",
            Sql.indent(String.join(",\n", values)) + ")",
            "  AS (" + names + ")",
            "WHERE " + Phase.REPORT.call(),
            jobs.isEmpty() ? "LIMIT 0" : ""));
  }

  private static Map<String, String> row(Job job) {
    Map<String, String> row = new LinkedHashMap<>();
    row.put(Field.NUMBER.label(), number(job, Field.NUMBER));
    Stream.of(
            Field.JOB,
            Field.STATE,
            Field.CODE,
            Field.AS_OF,
            Field.BATCH,
            Field.RUN,
            Field.USER_NAME)
        .forEach(field -> row.put(field.label(), text(job.get(field))));
    Stream.of(Field.STARTED_AT, Field.RECORDED_AT)
        .forEach(
            field ->
                row.put(
                    field.label(), text(Stamps.textOf(Instant.ofEpochMilli(job.number(field))))));
    job.counts()
        .forEach(
            (name, count) ->
                row.put(name, count == null ? Sql.nullOf(ColumnType.BIGINT) : count + "L"));
    row.put(Field.VERSION.label(), number(job, Field.VERSION));
    return row;
  }

  private static String number(Job job, Field field) {
    return job.get(field).isEmpty() ? Sql.nullOf(ColumnType.BIGINT) : job.number(field) + "L";
  }

  private static String text(String value) {
    return value.isEmpty() ? Sql.nullOf(ColumnType.STRING) : Sql.text(Messages.oneLine(value));
  }
}
