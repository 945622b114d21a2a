package org.hivemerge.cli;

import java.io.IOException;
import java.sql.SQLException;
import org.hivemerge.hive.client.Server;
import picocli.CommandLine.Command;

/** Runs changes.hql. */
@Command(
    name = "changes",
    description =
        "Shows what a type 2 table recorded between two times, by column and then by key.",
    footer = {"  hive-merge changes --target dw.customer --since 2026-01-27 --until 2026-01-28"})
final class ChangesCommand extends ServerCommand {
  @Override
  int run(Server server) throws IOException, SQLException {
    return print(new Changes(server.runScript("changes.hql", options())).answer());
  }
}
