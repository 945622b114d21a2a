package org.hivemerge.spark.jobs;

import java.util.Arrays;
import java.util.Objects;
import org.hivemerge.core.jobs.Result;
import org.hivemerge.core.options.GivenOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.spark.store.CopiedPartition;
import org.hivemerge.spark.store.Original;

/**
 * Copies a table to another store, or brings its copy up to date. Its result is their comparison.
 */
final class MigrateJob {
  static final String VERIFY = "verify";

  private MigrateJob() {}

  static JobResult run(Request request) {
    for (String name : request.variables.keySet()) {
      Option option = Objects.requireNonNull(Option.find(name));
      if (option != Option.TARGET && option != Option.DRY_RUN) {
        throw option.refuse("is no argument of migrate. The copy gets the options of its source.");
      }
    }
    Original original = Objects.requireNonNull(request.original);
    boolean verifies = request.arguments.choice(VERIFY, "true", "false").equals("true");
    boolean isDryRun = GivenOptions.asksForDryRun(request.variables);
    Result result =
        new Result(
            Arrays.asList(
                Result.text("table_name"),
                Result.text("partition_name"),
                Result.number("source_rows"),
                Result.number("copied_rows"),
                new Column("agrees", ColumnType.parse("boolean"))));
    for (CopiedPartition each : request.store.copy(original, verifies, isDryRun)) {
      result.add(
          Arrays.asList(
              each.table.toString(),
              each.partition.isEmpty() ? null : each.partition,
              each.originalRows,
              each.copiedRows,
              each.agrees));
    }
    return new JobResult(result);
  }
}
