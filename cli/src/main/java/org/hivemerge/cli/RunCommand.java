package org.hivemerge.cli;

import java.io.IOException;
import java.sql.SQLException;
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
    printCounts(server.runScript("merge.hql", options()));
    return Exit.OK;
  }
}
