package org.hivemerge.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.hivemerge.cli.file.CsvFile;
import org.hivemerge.cli.file.Sheet;
import org.hivemerge.core.options.GivenOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.hive.client.Server;
import org.hivemerge.hive.sql.FileSql;
import org.hivemerge.hive.sql.Sql;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** The flags by which a CSV file takes the place of a source table. */
final class FileFlags {
  /** A rerun finds its step in the ledger only if its source has the same name. */
  private static final String TABLE = "hive_merge_file";

  @CommandLine.Option(
      names = "--file",
      paramLabel = "FILE",
      order = 20,
      description =
          "Instead of --source, a CSV file on this machine, with a header and at most "
              + CsvFile.MOST_MEGABYTES
              + " MB.")
  @Nullable Path file;

  @CommandLine.Option(
      names = "--encoding",
      paramLabel = "NAME",
      order = 21,
      description = "The file's encoding, such as windows-1252. Default: UTF-8.")
  Charset encoding = UTF_8;

  @CommandLine.Option(
      names = "--decimal-mark",
      paramLabel = ",|.",
      order = 22,
      description = "The mark in the file's numbers. The other one may then group thousands.")
  @Nullable Character decimalMark;

  private @Nullable CsvFile csv;

  /** Reads the file, so that a bad one is refused before any server is asked. */
  void check(ServerCommand command) {
    if (file == null) {
      if (command.isGiven("--encoding") || decimalMark != null) {
        throw command.usage("--encoding and --decimal-mark need --file.");
      }
      return;
    }
    for (String other : Arrays.asList("--source", "--where", MergeFlags.ALL)) {
      if (command.isGiven(other)) {
        throw command.usage("Give either --file or " + other + ".");
      }
    }
    if (decimalMark != null && decimalMark != ',' && decimalMark != '.') {
      throw command.usage("--decimal-mark must be a comma or a point.");
    }
    csv = CsvFile.read(file, encoding);
  }

  /** Puts any file into a temporary table, and returns the variables with that as their source. */
  Map<String, String> stage(Server server, Map<String, String> variables, NamedTarget target)
      throws SQLException {
    if (csv == null) {
      return variables;
    }
    GivenOptions given =
        new GivenOptions(variables, target.database, table -> target.properties(), Option.LIMIT);
    Sheet sheet = csv.sheet(given.key(), target.columns(), decimalMark);
    TableName staged = tableBeside(target.name);
    for (String statement : FileSql.stage(staged, sheet.columns, sheet.rows)) {
      server.run(statement);
    }
    Map<String, String> withSource = new LinkedHashMap<>(variables);
    withSource.put(Option.SOURCE.toString(), Sql.name(staged));
    return withSource;
  }

  static TableName tableBeside(TableName target) {
    return new TableName(target.database(), TABLE);
  }
}
