package org.hivemerge.cli;

import java.io.IOException;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.hivemerge.core.jobs.HistoryJob;
import org.hivemerge.core.record.Clutter;
import org.hivemerge.hive.client.Rows;
import org.hivemerge.hive.client.Server;
import picocli.CommandLine.Command;

/** Runs history.hql. */
@Command(
    name = "history",
    description = "Lists the jobs that have run on a table, the newest first.",
    footer = {
      "  hive-merge history --target dw.customer",
      "  hive-merge history --target dw.customer --limit 5 --json"
    })
final class HistoryCommand extends ServerCommand {
  private static final List<String> COLUMNS_OF_TEXT =
      Arrays.asList(
          "number",
          "job",
          "state",
          "as_of",
          "inserted",
          "updated",
          "deleted",
          HistoryJob.RESTORABLE,
          "started_at",
          "user_name",
          "batch",
          "code",
          Clutter.FOLDERS,
          Clutter.HIDDEN_ROWS);

  @Override
  int run(Server server) throws IOException, SQLException {
    Rows jobs = server.runScript("history.hql", options()).get(0);
    print(
        jobs.rows.isEmpty()
            ? "No job has run on this table yet."
            : TextTable.of(COLUMNS_OF_TEXT, jobs.rows),
        Collections.singletonMap("jobs", jobs.rows));
    return Exit.OK;
  }
}
