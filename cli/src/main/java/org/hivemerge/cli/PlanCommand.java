package org.hivemerge.cli;

import java.io.IOException;
import java.sql.SQLException;
import org.hivemerge.hive.client.Rows;
import org.hivemerge.hive.client.Server;
import picocli.CommandLine.Command;

/** Runs plan.hql. */
@Command(
    name = "plan",
    description = "Prints a merge as commented HQL, to review, commit and run with Beeline.",
    footer = {"  hive-merge plan --target dw.customer > merge-customer.hql"})
final class PlanCommand extends ServerCommand {
  @Override
  int run(Server server) throws IOException, SQLException {
    Rows plan = server.runScript("plan.hql", options()).get(0);
    print(plan.text(0, "script").trim(), plan.rows.get(0));
    return Exit.OK;
  }
}
