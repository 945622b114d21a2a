package org.hivemerge.cli;

import java.io.IOException;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.hivemerge.cli.server.Result;
import org.hivemerge.cli.server.Server;
import picocli.CommandLine.Command;

/** Runs check.hql. */
@Command(
    name = "check",
    description =
        "Audits a table's history and the server's settings. If it finds a fault, the exit code is 4.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  hive-merge check --target dw.customer --key id",
      "  hive-merge check --target dw.old --key id --valid-to end_date --open-end 9999-12-31"
    })
final class CheckCommand extends ServerCommand {
  @Override
  int run(Server server) throws IOException, SQLException {
    List<Result> results = server.runScript("check.hql", options());
    Result faults = results.get(0);
    Result settings = results.get(1);
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("faults", faults.rows);
    fields.put("settings", settings.rows);
    print(
        (faults.rows.isEmpty() ? "The table has no faults." : faults.asTable())
            + "\n\n"
            + settings.asTable(),
        fields);
    boolean blocked = settings.rows.stream().anyMatch(row -> "blocks".equals(row.get("verdict")));
    return faults.rows.isEmpty() && !blocked ? Exit.OK : Exit.FAULTS_FOUND;
  }
}
