package org.hivemerge.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.apache.hadoop.conf.Configuration;

/**
 * The server's process: creates the metastore and starts a stock HiveServer2. It uses reflection,
 * because the same class starts either release.
 */
public final class ServerMain {
  private ServerMain() {}

  /** Takes the release's name, its build folder and a port for its metastore, or 0. */
  public static void main(String[] args) throws Exception {
    exitWithParent();
    Class<?> confType = Class.forName("org.apache.hadoop.hive.conf.HiveConf");
    Object conf = confType.getConstructor().newInstance();
    HiveRelease release = HiveRelease.valueOf(args[0]);
    boolean isNew = !Files.exists(Paths.get("metastore"));
    if (isNew && release == HiveRelease.HIVE3) {
      prepareHive3Metastore(conf);
    } else if (isNew) {
      createMetastore(Paths.get(args[1], "schema.sql"));
    }

    Class<?> serverType = Class.forName("org.apache.hive.service.server.HiveServer2");
    Object server = serverType.getConstructor().newInstance();
    serverType.getMethod("init", confType).invoke(server, conf);
    if (release == HiveRelease.HIVE3) {
      bindToLoopback(server);
    }
    int metastorePort = Integer.parseInt(args[2]);
    if (metastorePort > 0) {
      ThriftMetastore.serve(
          release, (Configuration) confType.getConstructor().newInstance(), metastorePort);
    }
    serverType.getMethod("start").invoke(server);
    CompactorThreads.startIfAsked(release, confType);
  }

  /** The parent holds our standard input open, so no server outlives even a killed parent. */
  private static void exitWithParent() {
    Thread watcher =
        new Thread(
            () -> {
              try {
                System.in.read();
              } catch (IOException e) {
                System.err.println("Lost the parent process: " + e);
              }
              Runtime.getRuntime().halt(0);
            },
            "parent-watcher");
    watcher.setDaemon(true);
    watcher.start();
  }

  /** Hive 3 creates each table at its first use, but misses those that it reads with plain SQL. */
  private static void prepareHive3Metastore(Object conf) throws ReflectiveOperationException {
    Class.forName("org.apache.hadoop.hive.metastore.txn.TxnDbUtil")
        .getMethod("prepDb", Configuration.class)
        .invoke(null, conf);
    // The compactor reads the statistics. Hive would not pass these on from its own settings.
    String model = "org.apache.hadoop.hive.metastore.model.";
    System.setProperty("datanucleus.autoStartMechanism", "Classes");
    System.setProperty(
        "datanucleus.autoStartClassNames",
        model + "MTableColumnStatistics," + model + "MPartitionColumnStatistics");
  }

  private static void createMetastore(Path schema) throws IOException, SQLException {
    String script = new String(Files.readAllBytes(schema), UTF_8).replaceAll("--.*", "");
    try (Connection derby = DriverManager.getConnection("jdbc:derby:metastore;create=true");
        Statement statement = derby.createStatement()) {
      derby.setAutoCommit(false);
      for (String sql : script.split(";", -1)) {
        if (!sql.trim().isEmpty()) {
          statement.execute(sql);
        }
      }
      derby.commit();
    }
  }

  /** Hive 3 ignores hive.server2.thrift.bind.host, and would listen on every interface. */
  private static void bindToLoopback(Object server) throws ReflectiveOperationException {
    Field service = server.getClass().getDeclaredField("thriftCLIService");
    service.setAccessible(true);
    Field host = service.getType().getDeclaredField("hiveHost");
    host.setAccessible(true);
    host.set(service.get(server), "127.0.0.1");
  }
}
