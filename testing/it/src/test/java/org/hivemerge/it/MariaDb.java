package org.hivemerge.it;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.hivemerge.sandbox.EmbeddedHive;

/** Debian's MariaDB, as the database of Hive 4's metastore. */
final class MariaDb {
  private MariaDb() {}

  /** Returns the metastore's settings. */
  static Map<String, String> startForMetastore() throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory(Servers.HOME.resolve("testing/it/target"), "mariadb");
    String data = "--datadir=" + folder.resolve("data");
    String user = "--user=" + System.getProperty("user.name");
    int port = EmbeddedHive.freePort();
    new Daemon(
            folder,
            new ProcessBuilder(
                "mariadb-install-db",
                "--no-defaults",
                data,
                user,
                "--auth-root-authentication-method=normal"))
        .awaitSuccess();
    new Daemon(
            folder,
            new ProcessBuilder(
                "/usr/sbin/mariadbd",
                "--no-defaults",
                data,
                user,
                "--bind-address=127.0.0.1",
                "--port=" + port,
                "--socket=socket",
                "--skip-grant-tables"))
        .awaitPort(port);
    new Daemon(
            folder,
            new ProcessBuilder(
                    "mariadb", "--no-defaults", "-h127.0.0.1", "-P" + port, "-uroot", "test")
                .redirectInput(Servers.PEERS.resolve("schema.sql").toFile()))
        .awaitSuccess();
    return Map.of(
        "javax.jdo.option.ConnectionURL", "jdbc:mariadb://127.0.0.1:" + port + "/test",
        "javax.jdo.option.ConnectionDriverName", "org.mariadb.jdbc.Driver",
        "javax.jdo.option.ConnectionUserName", "root",
        "javax.jdo.option.ConnectionPassword", "unused");
  }
}
