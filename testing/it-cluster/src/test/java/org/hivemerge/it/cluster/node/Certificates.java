package org.hivemerge.it.cluster.node;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Two self-signed certificates for localhost. The servers have only the first. */
public final class Certificates {
  public static final String PASSWORD = "of-the-stores";
  public static final Path OF_SERVERS = Folders.CLUSTER.resolve("servers.jks");
  public static final Path OF_STRANGER = Folders.CLUSTER.resolve("stranger.jks");

  private Certificates() {}

  public static void create() throws Exception {
    for (Path store : List.of(OF_SERVERS, OF_STRANGER)) {
      if (!Files.exists(store)) {
        new Program(
                "keytool",
                new ProcessBuilder(
                    System.getProperty("java.home") + "/bin/keytool",
                    "-genkeypair",
                    "-keyalg",
                    "RSA",
                    "-dname",
                    "CN=localhost",
                    "-ext",
                    "san=dns:localhost",
                    "-storetype",
                    "JKS",
                    "-keystore",
                    store.toString(),
                    "-storepass",
                    PASSWORD,
                    "-keypass",
                    PASSWORD))
            .awaitSuccess();
      }
    }
  }
}
