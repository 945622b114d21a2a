package org.hivemerge.cli;

import java.sql.SQLException;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.hivemerge.core.columns.Lookup;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.options.Outline;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.text.PredicateNames;
import org.hivemerge.core.text.StatementText;
import org.hivemerge.hive.client.Server;

/**
 * Takes each table that has a column by which an erasure names its keys. One that cannot be erased
 * by them is then refused, so that nobody takes it for clean.
 */
final class ErasureChoice implements Warehouse.Choice {

  private final Optional<TableName> list;
  private final Set<String> names = new HashSet<>();

  ErasureChoice(Server server, Map<String, String> variables) throws SQLException {
    ServerTables tables = new ServerTables(server);
    list =
        new Outline(variables, tables.currentDatabase(), TableName.UNNAMED, Collections.emptyMap())
            .source();
    String named = Option.WHERE.valueIn(variables);
    named = named == null ? Option.KEY.valueIn(variables) : named;
    if (named != null) {
      names.addAll(PredicateNames.in(StatementText.normalize(named)));
    } else if (list.isPresent()) {
      TableSchema source = tables.describe(list.get());
      if (source == null) {
        throw Lookup.noSuchTable(Option.SOURCE, list.get());
      }
      source.columns().forEach(column -> names.add(column.name()));
    }
  }

  @Override
  public boolean takes(TableSchema table) {
    return Warehouse.canBeTarget(table)
        && !list.equals(Optional.of(table.name()))
        && (names.isEmpty()
            || table.columns().stream().map(Column::name).anyMatch(names::contains));
  }
}
