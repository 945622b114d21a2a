package org.hivemerge.cli;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hivemerge.core.columns.Lookup;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.ledger.StepRecord;
import org.hivemerge.core.ledger.TableStatus;
import org.hivemerge.core.options.GivenOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.options.Outline;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.text.Durations;
import org.hivemerge.hive.client.Rows;
import org.hivemerge.hive.client.Server;
import org.hivemerge.hive.sql.Sql;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** Shows each table's {@link TableStatus}. */
@Command(
    name = "status",
    description =
        "Shows each table's last merge or refusal, from its record and any ledger. Without --target or --all, it shows every table that the ledger knows.",
    footer = {
      "  hive-merge status --ledger hdfs:///apps/ledger",
      "  hive-merge status --all dw --max-age 26h --json"
    })
final class StatusCommand extends ServerCommand {
  @CommandLine.Option(
      names = MergeFlags.ALL,
      paramLabel = "DATABASE",
      order = 10,
      description =
          "Show each table there that has had a merge, or whose properties name a source.")
  @Nullable String database;

  @CommandLine.Option(
      names = "--max-age",
      paramLabel = "AGE",
      order = 11,
      description =
          "Exit with 4 if a table is refused, or if no merge has completed within this time, such as 26h or 90m.")
  @Nullable String maxAge;

  private final List<StepRecord> records = new ArrayList<>();
  private final Map<String, Map<String, @Nullable Object>> newestJobs = new HashMap<>();

  @Override
  void checkFlags() {
    if (database == null ? !isGiven("--target") && !isGiven("--ledger") : isGiven("--target")) {
      throw usage("Give --ledger, or name the tables with either --target or --all.");
    }
    if (maxAge != null && Durations.parse(maxAge) == null) {
      throw usage(
          "--max-age is "
              + Messages.quote(maxAge)
              + ", but must be a number with its unit, such as 90m, 26h or 2d.");
    }
  }

  @Override
  int run(Server server) throws IOException, SQLException {
    server.loadJar();
    List<Outline> merges = merges(server);
    for (String ledger : ledgersOf(merges)) {
      records.addAll(LedgerTable.merges(server, ledger));
    }
    SortedMap<String, TableStatus> tables = TableStatus.of(records);
    if (!merges.isEmpty()) {
      List<String> names = Sql.each(merges, merge -> merge.target().toString());
      tables.keySet().retainAll(names);
      names.forEach(name -> tables.putIfAbsent(name, new TableStatus()));
    }

    StatusBoard board =
        new StatusBoard(tables, newestJobs, maxAge == null ? null : Durations.parse(maxAge));
    print(board.text(), board.fields());
    return board.raisesAlarm() ? Exit.FAULTS_FOUND : Exit.OK;
  }

  /** Tells whether the table's record has a merge. */
  private boolean readRecord(Server server, TableSchema table) throws IOException, SQLException {
    if (!Warehouse.canBeTarget(table)) {
      return false;
    }
    Rows history = RecordedMerges.history(server, table.name());
    history.rows.stream().findFirst().ifPresent(job -> newestJobs.put(table.toString(), job));
    return records.addAll(RecordedMerges.in(history, table.name()));
  }

  /** Those into the tables that the flags name, whose records it reads. */
  private List<Outline> merges(Server server) throws IOException, SQLException {
    if (database != null) {
      return new Warehouse(
              server,
              database,
              options(),
              table -> readRecord(server, table) || Warehouse.namesSource(table),
              "has had a merge, or has the property " + Option.SOURCE + ".")
          .merges();
    }
    if (!isGiven("--target")) {
      return Collections.emptyList();
    }
    ServerTables tables = new ServerTables(server);
    String current = tables.currentDatabase();
    TableName name = GivenOptions.targetOf(options(), current);
    TableSchema target = tables.describe(name);
    if (target == null) {
      throw Lookup.noSuchTable(Option.TARGET, name);
    }
    readRecord(server, target);
    return Collections.singletonList(new Outline(options(), current, name, target.properties()));
  }

  private Set<String> ledgersOf(List<Outline> merges) {
    return Stream.concat(
            Stream.of(Option.LEDGER.valueIn(options())),
            merges.stream().map(merge -> merge.get(Option.LEDGER)))
        .filter(Objects::nonNull)
        .collect(Collectors.toSet());
  }
}
