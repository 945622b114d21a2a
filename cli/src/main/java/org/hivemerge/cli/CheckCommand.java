package org.hivemerge.cli;

import java.io.IOException;
import java.sql.SQLException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.hivemerge.hive.client.Rows;
import org.hivemerge.hive.client.Server;
import org.hivemerge.hive.sql.ServerCheck;
import picocli.CommandLine.Command;

/** Runs check.hql. */
@Command(
    name = "check",
    description =
        "Audits a table's history and the server's settings. If it finds a fault, the exit code is 4.",
    footer = {
      "  hive-merge check --target dw.customer --key id",
      "  hive-merge check --target dw.old --key id --valid-to end_date --open-end 9999-12-31",
      "  hive-merge check --all dw"
    })
final class CheckCommand extends TablesCommand {
  @Override
  Answer answer(Server server, Map<String, String> variables) throws IOException, SQLException {
    List<Rows> results = server.runScript("check.hql", variables);
    Rows faults = results.get(0);
    Rows settings = results.get(1);
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("faults", faults.rows);
    fields.put("settings", settings.rows);
    String text =
        (faults.rows.isEmpty() ? "The table has no faults." : TextTable.of(faults))
            + "\n\n"
            + TextTable.of(settings);
    Set<String> found = new TreeSet<>();
    faults.rows.forEach(row -> found.add(String.valueOf(row.get("fault"))));
    settings.rows.stream()
        .filter(row -> "blocks".equals(row.get("verdict")))
        .forEach(row -> found.add("a setting blocks merges"));
    Map<String, String> brief = Collections.singletonMap("faults", String.join(", ", found));
    boolean hasLeftOvers =
        settings.rows.stream().anyMatch(row -> ServerCheck.LEFT_OVER.equals(row.get("verdict")));
    return found.isEmpty()
        ? new Answer(Exit.OK, "sound", text, fields, brief, hasLeftOvers ? text : "")
        : new Answer(Exit.FAULTS_FOUND, "faulty", text, fields, brief, text);
  }
}
