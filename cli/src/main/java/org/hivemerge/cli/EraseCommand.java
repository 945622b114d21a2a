package org.hivemerge.cli;

import java.io.IOException;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.hivemerge.hive.client.Rows;
import org.hivemerge.hive.client.Server;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs erase.hql, erase-status.hql or readmit.hql. */
@Command(
    name = "erase",
    description =
        "Removes every version of the keys that --source lists or --where finds, and keeps them out.",
    footer = {
      "  hive-merge erase --target dw.customer --source stg.to_erase --key id",
      "  hive-merge erase --target dw.customer --where \"email = 'ann@example.org'\" --dry-run",
      "  hive-merge erase --all dw --where \"email = 'ann@example.org'\"",
      "  hive-merge erase --target dw.customer --status --where \"id = 4711\""
    })
final class EraseCommand extends SourceCommand {
  @Option(
      names = "--status",
      order = 12,
      description =
          "Only say whether the erased keys, or the listed ones, have left the disk. If not, the exit code is 4.")
  boolean status;

  @Option(names = "--readmit", order = 13, description = "Let the listed keys in again.")
  boolean readmit;

  @Override
  void checkFlags() {
    super.checkFlags();
    if (status && readmit) {
      throw usage("Give either --status or --readmit.");
    }
    if (database != null && !status && !isGiven("--source") && !isGiven("--where")) {
      throw usage("With --all, give --source or --where.");
    }
  }

  @Override
  List<String> flagsOfOneTable() {
    return Collections.singletonList("--target");
  }

  @Override
  Warehouse warehouse(Server server, String name) throws IOException, SQLException {
    return new Warehouse(
        server,
        name,
        options(),
        new ErasureChoice(server, options()),
        "is a full ACID table with the columns that name the keys.");
  }

  @Override
  Answer answer(Server server, Map<String, String> variables) throws IOException, SQLException {
    String script = status ? "erase-status.hql" : readmit ? "readmit.hql" : "erase.hql";
    Rows counts = server.runScript(script, variables).get(0);
    boolean isLeft = status && !Boolean.parseBoolean(counts.text(0, "left_the_disk"));
    String state = isLeft ? "pending" : "done";
    Map<String, ?> fields = counts.rows.get(0);
    return new Answer(
        isLeft ? Exit.FAULTS_FOUND : Exit.OK, state, TextTable.of(counts), fields, fields, "");
  }
}
