package org.hivemerge.it.cluster.node;

/** The cluster's two HiveServer2s, which share all else. */
public enum HiveServer {
  /** Runs each statement as its user. */
  DO_AS(10000, "hive.server2.enable.doAs=true", "hive.compactor.worker.threads=1"),

  /** Runs each statement as hive. Only such a server uses the query results cache. */
  CACHING(10002, "hive.server2.enable.doAs=false", "hive.compactor.worker.threads=0");

  public final int port;
  private final String doAs;
  private final String workers;

  HiveServer(int port, String doAs, String workers) {
    this.port = port;
    this.doAs = doAs;
    this.workers = workers;
  }

  public String[] arguments() {
    return new String[] {
      "--hiveconf", "hive.server2.thrift.port=" + port, "--hiveconf", doAs, "--hiveconf", workers
    };
  }

  public String url(String database) {
    return "jdbc:hive2://localhost:" + port + "/" + database + ";principal=" + Kerberos.DAEMONS;
  }
}
