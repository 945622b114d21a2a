package org.hivemerge.cli;

import java.io.IOException;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.hivemerge.cli.server.Result;
import org.hivemerge.cli.server.Server;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

/** Runs merge.hql. */
@Command(
    name = "run",
    description = "Merges a source into a target, and prints the counts.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  hive-merge run --target dw.customer --source stg.customer --key id --scd 2",
      "  hive-merge run --target dw.customer --snapshot --dry-run --json"
    })
final class RunCommand extends ServerCommand {
  @Override
  int run(Server server) throws IOException, SQLException {
    List<Result> results = server.runScript("merge.hql", options());
    Result counts = results.get(results.size() - 1);
    Map<String, @Nullable Object> fields = new LinkedHashMap<>(counts.rows.get(0));
    if (server.skipped()) {
      fields.put("skipped", true);
    }
    print(counts.asTable(), fields);
    return Exit.OK;
  }
}
