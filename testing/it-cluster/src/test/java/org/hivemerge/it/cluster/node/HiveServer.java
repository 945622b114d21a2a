package org.hivemerge.it.cluster.node;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The cluster's HiveServer2s, which share all else. The first two always run. */
@SuppressWarnings("ImmutableEnumChecker")
public enum HiveServer {
  /** Runs each statement as its user. */
  DO_AS(10000, "hive.server2.enable.doAs=true", "hive.compactor.worker.threads=1"),
  /** Runs each statement as hive. Only such a server uses the query results cache. */
  CACHING(10002),
  /** Runs each statement as hive, if SQL-standard authorization allows it. */
  GUARDED(
      10004,
      "hive.security.authorization.enabled=true",
      "hive.security.authorization.manager=org.apache.hadoop.hive.ql.security.authorization.plugin.sqlstd.SQLStdHiveAuthorizerFactory",
      "hive.security.authenticator.manager=org.apache.hadoop.hive.ql.security.SessionStateUserAuthenticator"),
  /** Speaks only TLS, and takes HTTP on the next port. It registers in ZooKeeper. */
  ENCRYPTED(
      10006,
      "hive.server2.transport.mode=all",
      "hive.server2.thrift.http.port=10007",
      "hive.server2.thrift.bind.host=localhost",
      "hive.server2.use.SSL=true",
      "hive.server2.keystore.path=" + Certificates.OF_SERVERS,
      "hive.server2.keystore.password=" + Certificates.PASSWORD,
      "hive.server2.support.dynamic.service.discovery=true",
      "hive.zookeeper.quorum=localhost",
      "hive.zookeeper.kerberos.enabled=false");

  public final int port;
  private final List<String> settings;

  HiveServer(int port, String... settings) {
    this.port = port;
    this.settings = List.of(settings);
  }

  public Program start() throws IOException {
    return Cluster.jvms.hive(
        "hiveserver2-" + name().toLowerCase(Locale.ROOT),
        "org.apache.hive.service.server.HiveServer2",
        Jvms.hiveconf(
            Stream.concat(Stream.of("hive.server2.thrift.port=" + port), settings.stream())));
  }

  public String url(String database) {
    return "jdbc:hive2://localhost:" + port + "/" + database + ";principal=" + Kerberos.DAEMONS;
  }
}
