package org.hivemerge.cli;

import java.io.IOException;
import java.sql.SQLException;
import org.hivemerge.hive.client.Server;
import picocli.CommandLine.Command;

/** Runs rollback.hql. */
@Command(
    name = "rollback",
    description =
        "Takes a type 2 table back to how it stood before a time, and forgets the events from then on.",
    footer = {
      "  hive-merge rollback --target dw.customer --since 2026-01-27 --dry-run",
      "  hive-merge rollback --target dw.customer --since 2026-01-27"
    })
final class RollbackCommand extends ServerCommand {
  @Override
  int run(Server server) throws IOException, SQLException {
    return printCounts(server, "rollback.hql");
  }
}
