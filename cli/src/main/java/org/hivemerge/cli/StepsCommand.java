package org.hivemerge.cli;

import java.io.IOException;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Comparator;
import org.hivemerge.hive.client.Rows;
import org.hivemerge.hive.client.Server;
import org.hivemerge.hive.sql.Sql;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Reads and marks a ledger through a temporary merge_steps. */
@Command(
    name = "steps",
    description = "Lists a ledger's steps, or resets one.",
    footer = {
      "  hive-merge steps --ledger hdfs:///apps/ledger --run nightly-2026-01-31",
      "  hive-merge steps --ledger hdfs:///apps/ledger --run nightly-2026-01-31 --redo 'load orders'"
    })
final class StepsCommand extends ServerCommand {
  @Option(
      names = "--redo",
      paramLabel = "STEP",
      order = 10,
      description = "Have this step of the run be run again.")
  @Nullable String redo;

  @Option(
      names = "--done",
      paramLabel = "STEP",
      order = 11,
      description = "Have this step of the run be skipped.")
  @Nullable String done;

  @Option(names = "--reset", order = 12, description = "Forget the whole run.")
  boolean reset;

  @Override
  int run(Server server) throws IOException, SQLException {
    String ledger = options().get("merge.ledger");
    String run = options().get("merge.run");
    if (ledger == null || (run == null && (redo != null || done != null || reset))) {
      throw usage("Give --ledger, and --run for any change.");
    }
    LedgerTable.create(server, ledger);

    if (run != null) {
      mark(server, run, redo, "redo");
      mark(server, run, done, "done");
      if (reset) {
        server.run("INSERT INTO merge_steps (run, state) VALUES (" + Sql.text(run) + ", 'pruned')");
      }
    }
    Rows steps = list(server, run);
    print(TextTable.of(steps), Collections.singletonMap("steps", steps.rows));
    return Exit.OK;
  }

  private void mark(Server server, String run, @Nullable String step, String state)
      throws SQLException {
    if (step != null) {
      server.run(
          "INSERT INTO merge_steps (run, step, state) VALUES ("
              + Sql.text(run)
              + ", "
              + Sql.text(step)
              + ", '"
              + state
              + "')");
    }
  }

  /** Sorted here, because ORDER BY would start a job. */
  private Rows list(Server server, @Nullable String run) throws SQLException {
    String columns =
        json
            ? "*"
            : "run, step, state, target, inserted, updated, deleted, recorded_at, user_name, code";
    Rows steps =
        server.query(
            "SELECT "
                + columns
                + " FROM merge_steps"
                + (run == null ? "" : " WHERE run = " + Sql.text(run.trim())));
    steps.rows.sort(Comparator.comparing(row -> String.valueOf(row.get("recorded_at"))));
    return steps;
  }
}
