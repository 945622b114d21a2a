package org.hivemerge.cli;

import java.io.IOException;
import java.sql.SQLException;
import org.hivemerge.hive.client.Server;
import picocli.CommandLine.Command;

/** Runs rehash.hql. */
@Command(
    name = "rehash",
    description = "Fills a target's hash column anew, after the compared columns have changed.",
    footer = {"  hive-merge rehash --target dw.customer --key id --scd 2 --ignore loaded_at"})
final class RehashCommand extends ServerCommand {
  @Override
  int run(Server server) throws IOException, SQLException {
    return printCounts(server, "rehash.hql");
  }
}
