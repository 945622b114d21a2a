package org.hivemerge.cli;

import java.io.IOException;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.hivemerge.hive.client.Rows;
import org.hivemerge.hive.client.Server;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

/** Runs merge.hql. */
@Command(
    name = "run",
    description = "Merges a source into a target, and prints the counts.",
    footer = {
      "  hive-merge run --target dw.customer --source stg.customer --key id --scd 2",
      "  hive-merge run --target dw.country --file countries.csv --snapshot",
      "  hive-merge run --target dw.customer --snapshot --dry-run --json",
      "  hive-merge run --all dw --parallel 4 --ledger hdfs:///apps/ledger --run nightly-2026-01-31"
    })
final class RunCommand extends SourceCommand {
  @Override
  boolean writes() {
    return true;
  }

  @Override
  Answer answer(Server server, Map<String, String> variables) throws IOException, SQLException {
    Rows counts = server.runScript("merge.hql", variables).get(0);
    Map<String, @Nullable Object> fields = new LinkedHashMap<>(counts.rows.get(0));
    if (server.skipped()) {
      fields.put("skipped", true);
    }
    return new Answer(
        Exit.OK,
        server.skipped() ? "skipped" : "done",
        TextTable.of(counts),
        fields,
        counts.rows.get(0),
        "");
  }
}
