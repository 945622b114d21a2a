package org.hivemerge.cli;

import java.io.IOException;
import java.sql.SQLException;
import java.util.Map;
import org.hivemerge.hive.client.Server;
import picocli.CommandLine.Command;

/** Runs diff.hql. */
@Command(
    name = "diff",
    description = "Shows what a merge would change, by column and then by key. It writes nothing.",
    footer = {
      "  hive-merge diff --target dw.customer --as-of 2026-01-31",
      "  hive-merge diff --all dw --limit 0"
    })
final class DiffCommand extends SourceCommand {
  @Override
  Answer answer(Server server, Map<String, String> variables) throws IOException, SQLException {
    return new Changes(server.runScript("diff.hql", variables)).answer();
  }
}
