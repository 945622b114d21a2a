package org.hivemerge.core.jobs;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.hivemerge.core.schema.TableName;

/** The order in which a database's tables are merged: each after those that its source reads. */
public final class LoadOrder {
  private final Map<TableName, Set<TableName>> reads;
  private final Map<TableName, List<TableName>> order = new LinkedHashMap<>();
  private final Set<TableName> reached = new HashSet<>();

  private LoadOrder(Map<TableName, Set<TableName>> reads) {
    this.reads = reads;
  }

  /**
   * Gives the targets in their order, each with the earlier ones that it must wait for. Of tables
   * that read each other in a circle, one goes first without waiting.
   *
   * @param reads for each target, the tables that its source reads
   */
  public static Map<TableName, List<TableName>> of(Map<TableName, Set<TableName>> reads) {
    LoadOrder loads = new LoadOrder(reads);
    loads.targetsAmong(reads.keySet()).forEach(loads::place);
    return loads.order;
  }

  private void place(TableName target) {
    if (reached.add(target)) {
      List<TableName> awaited = targetsAmong(Objects.requireNonNull(reads.get(target)));
      awaited.forEach(this::place);
      awaited.retainAll(order.keySet());
      order.put(target, awaited);
    }
  }

  private List<TableName> targetsAmong(Set<TableName> tables) {
    return tables.stream()
        .filter(reads::containsKey)
        .sorted(Comparator.comparing(TableName::toString))
        .collect(Collectors.toCollection(ArrayList::new));
  }
}
