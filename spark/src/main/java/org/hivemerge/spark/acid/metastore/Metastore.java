package org.hivemerge.spark.acid.metastore;

import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** One catalog of a Thrift metastore of Hive 3 or 4. Its parts hold the calls, by subject. */
public final class Metastore {
  /** Hive 4 lets only a client that claims these create or alter a transactional table. */
  static final List<String> CAPABILITIES =
      Arrays.asList(
          "HIVEFULLACIDREAD",
          "HIVEFULLACIDWRITE",
          "HIVEMANAGEDINSERTREAD",
          "HIVEMANAGEDINSERTWRITE",
          "HIVEMANAGESTATS",
          "HIVEBUCKET2");

  static final String AGENT = "Hive Merge for Spark";

  /** As Hive's own client asks. A thousand can overflow the stack of a metastore. */
  static final int OBJECTS_PER_CALL = 300;

  final Connections connections;
  final String catalog;

  /** Takes URIs with commas between them. It connects only when it is first asked something. */
  public Metastore(String uris, String catalog, Configuration conf) {
    this.connections = Connections.to(new Address(uris, conf), conf);
    this.catalog = catalog;
  }

  public boolean isHive3() {
    return connections.isHive3();
  }

  public String user() {
    return connections.user();
  }

  /** Tells whether one transaction serves both. */
  public boolean sharesTransactionsWith(Metastore other) {
    return connections.equals(other.connections);
  }

  public Databases databases() {
    return new Databases(this);
  }

  public Tables tables() {
    return new Tables(this);
  }

  public Partitions partitions() {
    return new Partitions(this);
  }

  public Statistics statistics() {
    return new Statistics(this);
  }

  public Transactions transactions() {
    return new Transactions(connections);
  }

  public WriteEvents writeEvents(HiveTable table, long transaction, long writeId) {
    return new WriteEvents(this, table.name(), transaction, writeId);
  }

  public Locks locks() {
    return new Locks(connections);
  }

  /** The calls that are older than catalogs take the catalog in the database's name. */
  String inCatalog(String database) {
    return "@" + catalog + "#" + database;
  }
}
