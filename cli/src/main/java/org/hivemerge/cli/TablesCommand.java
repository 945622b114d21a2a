package org.hivemerge.cli;

import java.io.IOException;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.hive.client.Server;
import org.hivemerge.hive.sql.Sql;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that works on one target, or on all those of a database. */
abstract class TablesCommand extends ServerCommand {
  private static final int MOST_PARALLEL = 64;

  @Option(
      names = MergeFlags.ALL,
      paramLabel = "DATABASE",
      order = 10,
      description =
          "Instead of --target, take each table there that the command concerns. Other flags hold for all of them.")
  @Nullable String database;

  @Option(
      names = "--parallel",
      paramLabel = "N",
      order = 11,
      description = "With --all, work on this many tables at once. Default: 1.")
  @Nullable Integer parallel;

  /** Does the work on one table. */
  abstract Answer answer(Server server, Map<String, String> variables)
      throws IOException, SQLException;

  /** The variables for the one table that --target names. */
  Map<String, String> optionsOfOne(Server server) throws SQLException {
    return options();
  }

  /** The tables that --all takes. */
  Warehouse warehouse(Server server, String name) throws IOException, SQLException {
    return Warehouse.withSources(server, name, options());
  }

  /** The flags that concern one table. */
  List<String> flagsOfOneTable() {
    return Arrays.asList("--target", "--source", "--step");
  }

  /** Tells whether a table must wait for those that its source reads. */
  boolean writes() {
    return false;
  }

  @Override
  void checkFlags() {
    if (database == null) {
      if (!isGiven("--target") || parallel != null) {
        throw usage("Give either --target, or --all with any --parallel.");
      }
      return;
    }
    for (String flag : flagsOfOneTable()) {
      if (isGiven(flag)) {
        throw usage(flag + " concerns one table, and cannot go with --all.");
      }
    }
    if (parallel != null && (parallel < 1 || parallel > MOST_PARALLEL)) {
      throw usage("--parallel must be from 1 to " + MOST_PARALLEL + ".");
    }
  }

  @Override
  final int run(Server server) throws IOException, SQLException {
    if (database == null) {
      return print(answer(server, optionsOfOne(server)));
    }
    Map<TableName, List<TableName>> order = warehouse(server, database).order(writes());
    Round round = new Round(server, this, spec.commandLine().getErr());
    Overview overview = new Overview(round.run(order, parallel == null ? 1 : parallel));

    print(overview.text(), overview.fields());
    return overview.exitCode();
  }

  Answer answerFor(Server server, TableName target) throws IOException, SQLException {
    Map<String, String> variables = options();
    variables.put("merge.target", Sql.name(target));
    return answer(server, variables);
  }
}
