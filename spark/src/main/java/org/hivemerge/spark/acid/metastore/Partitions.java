package org.hivemerge.spark.acid.metastore;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.metastore.api.AddPartitionsRequest;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.GetPartitionsByNamesRequest;
import org.apache.hadoop.hive.metastore.api.GetPartitionsFilterSpec;
import org.apache.hadoop.hive.metastore.api.GetPartitionsRequest;
import org.apache.hadoop.hive.metastore.api.GetProjectionsSpec;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.PartitionSpec;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.schema.TableName;

/** The metastore's calls about partitions. A table without any has one, whose name is empty. */
public final class Partitions {
  /** To describe so many by name takes about as long as to locate 25,000 in one call. */
  private static final int WORTH_ALL_LOCATIONS = 1000;

  private final Metastore metastore;

  Partitions(Metastore metastore) {
    this.metastore = metastore;
  }

  public List<String> names(HiveTable table) {
    if (!table.isPartitioned()) {
      return Collections.singletonList(PartitionName.WHOLE_TABLE);
    }
    TableName name = table.name();
    return metastore.connections.ask(
        "list the partitions of " + name,
        client ->
            client.get_partition_names(
                metastore.inCatalog(name.database()), name.table(), (short) -1));
  }

  /** The folders of those of these partitions that exist, by name. */
  public Map<String, String> locations(HiveTable table, Collection<String> names) {
    Map<String, String> locations = new LinkedHashMap<>();
    if (!table.isPartitioned()) {
      names.forEach(name -> locations.put(name, table.location()));
      return locations;
    }
    // By their values, because another client may have escaped a name differently.
    Map<List<String>, String> found = new HashMap<>();
    if (names.size() >= WORTH_ALL_LOCATIONS && !metastore.isHive3()) {
      addAllLocations(table, found);
    }
    Map<String, List<String>> values = new HashMap<>();
    names.forEach(name -> values.put(name, PartitionName.values(name)));
    List<String> others = new ArrayList<>(names);
    others.removeIf(name -> found.containsKey(values.get(name)));
    for (List<String> batch : inBatches(others)) {
      addLocations(stored(table, batch, false), found);
    }
    for (String name : names) {
      String location = found.get(values.get(name));
      if (location != null) {
        locations.put(name, location);
      }
    }
    return locations;
  }

  /** The folders of all, by name. */
  public Map<String, Path> folders(HiveTable table) {
    Map<String, Path> folders = new TreeMap<>();
    locations(table, names(table))
        .forEach((name, location) -> folders.put(name, new Path(location)));
    return folders;
  }

  /** Adds those that are missing, and returns the folders of all. */
  public Map<String, String> addMissing(HiveTable table, Collection<String> names) {
    Map<String, String> locations = locations(table, names);
    List<String> missing =
        names.stream().filter(name -> !locations.containsKey(name)).collect(Collectors.toList());
    for (List<String> batch : inBatches(missing)) {
      AddPartitionsRequest request =
          new AddPartitionsRequest(
              table.name().database(),
              table.name().table(),
              batch.stream().map(name -> newPartition(table, name)).collect(Collectors.toList()),
              true);
      request.setCatName(metastore.catalog);
      request.setNeedResult(false);
      metastore.connections.tell(
          "add partitions to " + table, client -> client.add_partitions_req(request));
    }
    locations.putAll(locations(table, missing));
    for (String name : missing) {
      if (!locations.containsKey(name)) {
        throw Refusal.of(
            ErrorCode.MERGE_METASTORE_REFUSED,
            "The metastore takes the partition "
                + Messages.quote(name)
                + " of "
                + table
                + " for another one, and nothing was written. Its database may ignore case, or"
                + " spaces at the end. Change the value.");
      }
    }
    return locations;
  }

  /** Their files go too. One that is gone already is no fault, because a call may arrive twice. */
  public void drop(HiveTable table, Collection<String> names, boolean purges) {
    EnvironmentContext context =
        new EnvironmentContext(Collections.singletonMap("ifPurge", String.valueOf(purges)));
    for (String name : names) {
      metastore.connections.find(
          "drop the partition " + name + " of " + table,
          client ->
              client.drop_partition_with_environment_context(
                  metastore.inCatalog(table.name().database()),
                  table.name().table(),
                  PartitionName.values(name),
                  true,
                  context));
    }
  }

  /** The columns, which each partition repeats, are most of the answer. */
  List<Partition> stored(HiveTable table, List<String> names, boolean needsColumns) {
    String database = metastore.inCatalog(table.name().database());
    String purpose = "describe the partitions of " + table;
    if (metastore.isHive3()) {
      return metastore.connections.ask(
          purpose, client -> client.get_partitions_by_names(database, table.name().table(), names));
    }
    GetPartitionsByNamesRequest request =
        new GetPartitionsByNamesRequest(database, table.name().table());
    request.setNames(names);
    request.setSkipColumnSchemaForPartition(!needsColumns);
    return metastore.connections.ask(
        purpose, client -> client.get_partitions_by_names_req(request).getPartitions());
  }

  /** Only Hive 4 can leave out the rest of each partition. */
  private void addAllLocations(HiveTable table, Map<List<String>, String> found) {
    GetProjectionsSpec fields = new GetProjectionsSpec();
    fields.setFieldList(Arrays.asList("values", "sd.location"));
    GetPartitionsRequest request = new GetPartitionsRequest();
    request.setCatName(metastore.catalog);
    request.setDbName(table.name().database());
    request.setTblName(table.name().table());
    request.setProjectionSpec(fields);
    request.setFilterSpec(new GetPartitionsFilterSpec());
    for (PartitionSpec group :
        metastore.connections.ask(
            "locate the partitions of " + table,
            client -> client.get_partitions_with_specs(request).getPartitionSpec())) {
      if (group.isSetSharedSDPartitionSpec()) {
        group
            .getSharedSDPartitionSpec()
            .getPartitions()
            .forEach(
                partition ->
                    found.put(
                        partition.getValues(), group.getRootPath() + partition.getRelativePath()));
      } else {
        addLocations(group.getPartitionList().getPartitions(), found);
      }
    }
  }

  private static void addLocations(List<Partition> partitions, Map<List<String>, String> found) {
    partitions.forEach(
        partition -> found.put(partition.getValues(), partition.getSd().getLocation()));
  }

  private Partition newPartition(HiveTable table, String name) {
    Partition partition = new Partition();
    partition.setCatName(metastore.catalog);
    partition.setDbName(table.name().database());
    partition.setTableName(table.name().table());
    partition.setValues(PartitionName.values(name));
    partition.setParameters(new HashMap<>());
    partition.setSd(table.stored().getSd().deepCopy());
    // The metastore chooses the folder.
    partition.getSd().unsetLocation();
    return partition;
  }

  static List<List<String>> inBatches(Collection<String> names) {
    List<String> all = new ArrayList<>(names);
    List<List<String>> batches = new ArrayList<>();
    for (int first = 0; first < all.size(); first += Metastore.OBJECTS_PER_CALL) {
      batches.add(all.subList(first, Math.min(all.size(), first + Metastore.OBJECTS_PER_CALL)));
    }
    return batches;
  }
}
