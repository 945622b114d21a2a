package org.hivemerge.hive.sql;

import static org.hivemerge.core.record.Obstacle.BLOCKS;
import static org.hivemerge.core.record.Obstacle.RISKS;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.jobs.Result;
import org.hivemerge.core.record.Obstacle;
import org.hivemerge.core.schema.TableSchema;

/** Says whether the server's settings suit a merge into one table, and what lies around it. */
public final class ServerCheck {
  /** The verdict on a side table whose target is gone. */
  public static final String LEFT_OVER = "left_over";

  private static final String SLOWS = "slows";

  /** Locked at another value, these cost only time. */
  private static final Pattern TUNING =
      Pattern.compile("(hive\\.(tez|stats|merge|locks)|orc)\\..*");

  private final Result result =
      new Result(
          Arrays.asList(Result.text("verdict"), Result.text("setting"), Result.text("reason")));

  public ServerCheck(HiveServer server, Target target, List<Obstacle> obstacles) {
    TableSchema table = target.table();
    HiveSettings settings = HiveSettings.ofMerge(target, server);
    String manager = String.valueOf(server.setting("hive.txn.manager"));
    if (!manager.endsWith("DbTxnManager")) {
      add(BLOCKS, "hive.txn.manager", "is " + manager + ", but ACID tables need DbTxnManager");
    }
    if (table.kind() != TableSchema.Kind.WRITABLE) {
      add(BLOCKS, "transactional", table + " is not a full ACID table");
    }
    boolean partitioned = !table.partitionColumns().isEmpty();
    boolean strict =
        "strict".equalsIgnoreCase(server.setting("hive.mapred.mode"))
            || Boolean.parseBoolean(server.setting("hive.strict.checks.no.partition.filter"));
    if (partitioned && strict) {
      add(
          BLOCKS,
          "hive.strict.checks.no.partition.filter",
          "is in force, but keys are matched across all partitions");
    }
    if (HiveSettings.disablesGuards(server)) {
      add(
          BLOCKS,
          HiveSettings.SWALLOWS_ERRORS,
          "is locked at true, so a merge could not stop when another writer changes the same rows");
    }
    if (!"tez".equals(server.setting("hive.execution.engine"))) {
      add(RISKS, "hive.execution.engine", "is not tez, the only engine that is tested");
    }
    Map<String, String> wanted = new TreeMap<>(settings.forTarget());
    wanted.putAll(settings.forCasts());
    // It matters only for some batches.
    wanted.remove(HiveSettings.DIRECT_INSERT);
    wanted.forEach(
        (name, value) -> {
          String actual = server.setting(name);
          if (actual != null && !actual.equalsIgnoreCase(value) && server.isLocked(name)) {
            boolean costsOnlyTime =
                TUNING.matcher(name).matches()
                    || name.equals(HiveSettings.FILTER_CACHE)
                    || name.equals(HiveSettings.SWALLOWS_ERRORS);
            add(
                costsOnlyTime ? SLOWS : RISKS,
                name,
                "is locked at " + actual + ", and a merge wants " + value);
          }
        });
    obstacles.forEach(obstacle -> add(obstacle.verdict, obstacle.subject, obstacle.reason));
    if (result.rows().isEmpty()) {
      add("suits", "all", "the server's settings suit a merge");
    }
    server
        .leftOver(table)
        .forEach(
            side ->
                add(
                    LEFT_OVER,
                    side.toString(),
                    "can hold the values of a table that is gone, so drop it"));
  }

  public Result result() {
    return result;
  }

  private void add(String verdict, String setting, String reason) {
    result.add(Arrays.asList(verdict, setting, reason));
  }
}
