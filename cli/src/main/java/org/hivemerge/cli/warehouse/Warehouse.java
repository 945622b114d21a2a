package org.hivemerge.cli.warehouse;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.hivemerge.cli.flags.MergeFlags;
import org.hivemerge.cli.server.Server;
import org.hivemerge.cli.server.Tables;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.jobs.LoadOrder;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.options.Outline;
import org.hivemerge.core.schema.TableName;

/** The tables of a database whose properties name a source. */
public final class Warehouse {
  private final Tables tables;
  private final List<Outline> merges = new ArrayList<>();

  /**
   * Throws a {@link Refusal} if the database has none.
   *
   * @param variables the options that hold for all of them
   */
  public Warehouse(Server server, String database, Map<String, String> variables)
      throws SQLException {
    tables = new Tables(server);
    // Hive cannot describe a table merge_steps without it.
    server.loadJar();
    String current = tables.currentDatabase();
    for (TableName table : tables.in(MergeFlags.ALL, database)) {
      try {
        Map<String, String> properties = tables.properties(table);
        if (properties.entrySet().stream().anyMatch(Warehouse::namesSource)) {
          merges.add(new Outline(variables, current, table, properties));
        }
      } catch (SQLException unreadable) {
        // It may well be a target, so its own line must give the error.
        merges.add(new Outline(variables, current, table, Collections.emptyMap()));
      }
    }
    if (merges.isEmpty()) {
      throw new Refusal(
          ErrorCode.MERGE_BAD_OPTION,
          String.format(
              "%s is %s, but no table there has the property %s. Give each its options with init.",
              MergeFlags.ALL, Messages.quote(database), Option.SOURCE));
    }
  }

  /** By the names of their targets. */
  public List<Outline> merges() {
    return Collections.unmodifiableList(merges);
  }

  /**
   * Gives the targets in their {@link LoadOrder}.
   *
   * @param writes false if no table changes, so that none need wait
   */
  public Map<TableName, List<TableName>> order(boolean writes) {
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

  private static boolean namesSource(Map.Entry<String, String> property) {
    return Option.find(property.getKey()) == Option.SOURCE && !property.getValue().trim().isEmpty();
  }
}
