package org.hivemerge.spark.jobs;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.hivemerge.core.columns.Lookup;
import org.hivemerge.core.jobs.Result;
import org.hivemerge.core.options.GivenOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.record.Clutter;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.sidetables.SideTableNames;
import org.hivemerge.core.text.Durations;
import org.hivemerge.spark.store.Compaction;
import org.hivemerge.spark.store.KnownTables;

/** Asks for a compaction of a table and its side tables, and may wait for it. */
final class CompactJob {
  static final String KIND = "kind";
  static final String WAIT = "wait";
  private static final Duration USUAL_WAIT = Duration.ofHours(1);

  private CompactJob() {}

  static JobResult run(Request request) {
    if (GivenOptions.asksForDryRun(request.variables)) {
      throw Option.DRY_RUN.refuse(
          "is no argument of compact. Call history to see what a compaction would clear away.");
    }
    boolean isMajor = request.arguments.choice(KIND, "major", "minor").equals("major");
    Duration wait = waitOf(request.arguments);
    KnownTables tables = request.store.tables();
    SideTableNames sides =
        new SideTableNames(tables, Lookup.table(tables, Option.TARGET, request.target));
    List<TableName> all = new ArrayList<>(Collections.singleton(request.target));
    for (SideTableNames.Kind kind : SideTableNames.Kind.values()) {
      TableSchema side = tables.peek(sides.of(kind));
      if (side != null && SideTableNames.isSideTable(side.properties())) {
        all.add(side.name());
      }
    }
    Result result =
        new Result(
            Arrays.asList(
                Result.text("table_name"),
                Result.text("partition_name"),
                Result.number(Clutter.FOLDERS),
                Result.number(Clutter.HIDDEN_ROWS),
                Result.text("state")));
    for (Compaction each : request.store.compact(all, isMajor, wait)) {
      result.add(
          Arrays.asList(
              each.table.toString(),
              each.partition.isEmpty() ? null : each.partition,
              each.clutter.folders,
              each.clutter.hiddenRows,
              each.state));
    }
    return new JobResult(result);
  }

  private static Duration waitOf(OwnArguments arguments) {
    String text = arguments.text(WAIT);
    if (text.matches("(?i)|false|true")) {
      return Boolean.parseBoolean(text) ? USUAL_WAIT : Duration.ZERO;
    }
    Duration wait = Durations.parse(text);
    if (wait == null) {
      throw arguments.bad(WAIT, "true, false or a time such as 30m");
    }
    return wait;
  }
}
