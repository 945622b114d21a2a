package org.hivemerge.it.spark.rig;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.hivemerge.it.Paused;
import org.hivemerge.sandbox.EmbeddedHive;

/** A stock Trino from TRINO_HOME on loopback, with the catalog hive. */
public final class Trino implements AutoCloseable {
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final URI address;
  private final Path log;
  private final Process process;

  public Trino(EmbeddedHive hive) throws Exception {
    Path home = Path.of(Objects.requireNonNull(System.getenv("TRINO_HOME"), "Set TRINO_HOME"));
    Path folder = Files.createTempDirectory(hive.folder(), "trino");
    address = URI.create("http://127.0.0.1:" + EmbeddedHive.freePort());
    Files.createSymbolicLink(
        Files.createDirectory(folder.resolve("plugin")).resolve("hive"),
        home.resolve("plugin/hive"));
    Files.write(
        Files.createDirectories(folder.resolve("etc/catalog")).resolve("hive.properties"),
        List.of("connector.name=hive", "hive.metastore.uri=" + hive.metastoreUri()));
    Files.write(
        folder.resolve("etc/config.properties"),
        List.of(
            "node.environment=test",
            "node.bind-ip=127.0.0.1",
            "node.internal-address=127.0.0.1",
            "http-server.http.port=" + address.getPort(),
            "discovery.uri=" + address));
    log = folder.resolve("trino.log");
    process =
        new ProcessBuilder(
                System.getProperty("java.home") + "/bin/java",
                "-Xmx2g",
                "-XX:+UseG1GC",
                "-Djdk.attach.allowAttachSelf=true",
                "-Dconfig=etc/config.properties",
                "-cp",
                home + "/lib/*",
                "io.trino.server.TrinoServer")
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    Paused.await(this::hasStarted);
  }

  public List<String> run(String sql) throws IOException, InterruptedException {
    List<String> rows = new ArrayList<>();
    JsonObject page =
        send(
            HttpRequest.newBuilder(address.resolve("/v1/statement"))
                .POST(HttpRequest.BodyPublishers.ofString(sql)));
    while (page.has("nextUri")) {
      page = send(HttpRequest.newBuilder(URI.create(page.get("nextUri").getAsString())));
      if (page.has("data")) {
        page.getAsJsonArray("data").forEach(row -> rows.add(joined(row)));
      }
    }
    if (page.has("error")) {
      throw new IOException(page.getAsJsonObject("error").get("message").getAsString());
    }
    return rows;
  }

  @Override
  public void close() {
    process.destroyForcibly();
  }

  private boolean hasStarted() throws IOException {
    if (!process.isAlive()) {
      throw new IOException("Trino has ended:\n" + Files.readString(log));
    }
    return Files.readString(log).contains("SERVER STARTED");
  }

  private JsonObject send(HttpRequest.Builder request) throws IOException, InterruptedException {
    HttpResponse<String> answer =
        http.send(
            request.header("X-Trino-User", "trino").build(), HttpResponse.BodyHandlers.ofString());
    return JsonParser.parseString(answer.body()).getAsJsonObject();
  }

  private static String joined(JsonElement row) {
    return row.getAsJsonArray().asList().stream()
        .map(JsonElement::getAsString)
        .collect(Collectors.joining("|"));
  }
}
