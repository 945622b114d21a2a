package org.hivemerge.cli;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.jobs.LoadOrder;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.options.Outline;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.sidetables.SideTableNames;
import org.hivemerge.hive.client.Server;

/** Some of a database's tables, such as those whose properties name a source. */
final class Warehouse {
  private final ServerTables tables;
  private final List<Outline> merges = new ArrayList<>();

  /** Says whether a job concerns a table. */
  interface Choice {
    boolean takes(TableSchema table) throws IOException, SQLException;
  }

  /**
   * Throws a {@link Refusal} if the choice takes none.
   *
   * @param variables the options that hold for all of them
   * @param lack ends the sentence "no table there ..."
   */
  Warehouse(
      Server server, String database, Map<String, String> variables, Choice choice, String lack)
      throws IOException, SQLException {
    tables = new ServerTables(server);
    // Without the functions, every table would seem unreadable.
    server.loadJar();
    String current = tables.currentDatabase();
    for (TableName table : tables.in(MergeFlags.ALL, database)) {
      try {
        TableSchema described = tables.describe(table);
        if (described != null && choice.takes(described)) {
          merges.add(new Outline(variables, current, table, described.properties()));
        }
      } catch (SQLException unreadable) {
        // It may well be a target, so its own line must give the error.
        merges.add(new Outline(variables, current, table, Collections.emptyMap()));
      }
    }
    if (merges.isEmpty()) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_OPTION,
          String.format(
              "%s is %s, but no table there %s", MergeFlags.ALL, Messages.quote(database), lack));
    }
  }

  static Warehouse withSources(Server server, String database, Map<String, String> variables)
      throws IOException, SQLException {
    return new Warehouse(
        server,
        database,
        variables,
        Warehouse::namesSource,
        "has the property " + Option.SOURCE + ". Give each its options with init.");
  }

  static boolean namesSource(TableSchema table) {
    return table.properties().entrySet().stream()
        .anyMatch(
            property ->
                Option.find(property.getKey()) == Option.SOURCE
                    && !property.getValue().trim().isEmpty());
  }

  /** Tells whether it is a full ACID table, and none of Hive Merge's own. */
  static boolean canBeTarget(TableSchema table) {
    return table.kind() == TableSchema.Kind.WRITABLE
        && !SideTableNames.isSideTable(table.properties());
  }

  /** By the names of their targets. */
  List<Outline> merges() {
    return Collections.unmodifiableList(merges);
  }

  /**
   * Gives the targets in their {@link LoadOrder}.
   *
   * @param writes false if no table changes, so that none need wait
   */
  Map<TableName, List<TableName>> order(boolean writes) {
    Map<TableName, Set<TableName>> reads = new HashMap<>();
    merges.forEach(
        merge -> reads.put(merge.target(), writes ? readBy(merge) : Collections.emptySet()));
    return LoadOrder.of(reads);
  }

  private Set<TableName> readBy(Outline merge) {
    try {
      Optional<TableName> source = merge.isDryRun() ? Optional.empty() : merge.source();
      return source.isPresent() ? tables.behind(source.get()) : Collections.emptySet();
    } catch (SQLException | Refusal alsoMetByItsMerge) {
      return Collections.emptySet();
    }
  }
}
