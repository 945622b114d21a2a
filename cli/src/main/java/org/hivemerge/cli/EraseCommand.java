package org.hivemerge.cli;

import java.io.IOException;
import java.sql.SQLException;
import org.hivemerge.cli.output.Exit;
import org.hivemerge.cli.server.Result;
import org.hivemerge.cli.server.Server;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs erase.hql, erase-status.hql or readmit.hql. */
@Command(
    name = "erase",
    description =
        "Removes every version of the keys that --source lists or --where finds, and keeps them out.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  hive-merge erase --target dw.customer --source stg.to_erase --key id",
      "  hive-merge erase --target dw.customer --where \"email = 'ann@example.org'\" --dry-run",
      "  hive-merge erase --target dw.customer --status"
    })
final class EraseCommand extends ServerCommand {
  @Option(
      names = "--status",
      order = 10,
      description =
          "Only say whether all erased rows have left the disk. If not, the exit code is 4.")
  boolean status;

  @Option(names = "--readmit", order = 11, description = "Let the listed keys in again.")
  boolean readmit;

  @Override
  int run(Server server) throws IOException, SQLException {
    if (status && readmit) {
      throw usage("Give either --status or --readmit.");
    }
    if (status) {
      Result found = printCounts(server.runScript("erase-status.hql", options()));
      return Boolean.parseBoolean(found.text(0, "left_the_disk")) ? Exit.OK : Exit.FAULTS_FOUND;
    }
    printCounts(server.runScript(readmit ? "readmit.hql" : "erase.hql", options()));
    return Exit.OK;
  }
}
