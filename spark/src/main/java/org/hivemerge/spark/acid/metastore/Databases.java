package org.hivemerge.spark.acid.metastore;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.PrincipalType;

/** The metastore's calls about databases. Their properties have Spark's names. */
public final class Databases {
  private final Metastore metastore;

  Databases(Metastore metastore) {
    this.metastore = metastore;
  }

  public List<String> names() {
    return metastore.connections.ask(
        "list the databases", client -> client.get_databases(metastore.inCatalog("*")));
  }

  public Optional<Map<String, String>> properties(String name) {
    return metastore.connections.find(
        "describe the database " + name,
        client -> propertiesOf(client.get_database(metastore.inCatalog(name))));
  }

  /** Returns false if it exists already. */
  public boolean create(String name, Map<String, String> properties) {
    Map<String, String> others = new HashMap<>(properties);
    others.remove("owner");
    Database database =
        new Database(name, others.remove("comment"), others.remove("location"), others);
    database.setCatalogName(metastore.catalog);
    database.setOwnerName(metastore.connections.user());
    database.setOwnerType(PrincipalType.USER);
    return metastore.connections.create(
        "create the database " + name, client -> client.create_database(database));
  }

  /** The metastore refuses if the database holds anything. */
  public void drop(String name) {
    metastore.connections.tell(
        "drop the database " + name,
        client -> client.drop_database(metastore.inCatalog(name), true, false));
  }

  private static Map<String, String> propertiesOf(Database database) {
    Map<String, String> properties = new HashMap<>();
    if (database.isSetParameters()) {
      properties.putAll(database.getParameters());
    }
    properties.put("location", database.getLocationUri());
    properties.put("comment", database.getDescription());
    properties.put("owner", database.getOwnerName());
    properties.values().removeIf(value -> value == null);
    return properties;
  }
}
