package org.hivemerge.it.oozie;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.oozie.client.OozieClient;
import org.apache.oozie.client.WorkflowAction;

/** Oozie 5.2.1 and a one-node YARN, in a Java 8 process, on loopback, in a temporary folder. */
final class EmbeddedOozie implements AutoCloseable {
  private static final String HOST = "127.0.0.1";
  private static final Duration START_TIMEOUT = Duration.ofMinutes(3);

  private final OozieFolder folder;
  private final int port;
  private final String resourceManager;
  private final OozieClient client;
  private final Terminal terminal;
  private final Process process;
  private boolean closed;

  /** Starts the servers and waits until Oozie listens. They end with this JVM at the latest. */
  static EmbeddedOozie start(Path home, String siteProperties)
      throws IOException, InterruptedException {
    EmbeddedOozie oozie = new EmbeddedOozie(home, siteProperties);
    Runtime.getRuntime().addShutdownHook(new Thread(oozie::close));
    oozie.awaitListening();
    return oozie;
  }

  private EmbeddedOozie(Path home, String siteProperties) throws IOException {
    String java8 = System.getenv("JAVA8_HOME");
    if (java8 == null) {
      throw new IOException("Oozie 5.2.1 runs on Java 8 only. Set JAVA8_HOME to a JDK 8.");
    }
    List<Path> jars = jars(home);
    List<String> ports = freePorts(4);
    port = Integer.parseInt(ports.get(0));
    resourceManager = HOST + ":" + ports.get(1);
    String url = "http://" + HOST + ":" + port + "/oozie";
    client = new OozieClient(url);

    folder = new OozieFolder();
    // As on a cluster, a launcher gets Oozie's classes only through the sharelib.
    folder.addToSharelib("oozie", named(jars, "oozie-sharelib-oozie-.*"));
    folder.addToSharelib("hive2", named(jars, "oozie-sharelib-hive2-.*"));
    folder.configure(
        Map.of(
            "FOLDER", folder.root().toString(),
            "USER", System.getProperty("user.name"),
            "OOZIE_PORT", ports.get(0),
            "RESOURCE_MANAGER_PORT", ports.get(1),
            "SCHEDULER_PORT", ports.get(2),
            "TRACKER_PORT", ports.get(3),
            "LAUNCHER_CLASSPATH", joined(named(jars, "(?!oozie-).*"), ",")));
    folder.addToOozieSite(siteProperties);

    List<Path> classpath = new ArrayList<>(jars);
    classpath.add(0, folder.hadoopConfiguration());
    terminal = new Terminal(home, folder, java8, joined(classpath, File.pathSeparator), url);
    classpath.add(home.resolve("testing/it-oozie/target/classes"));
    ProcessBuilder command =
        new ProcessBuilder(
                Path.of(java8, "bin", "java").toString(),
                "-Xmx1g",
                "-Doozie.home.dir=" + folder.root(),
                "-Doozie.data.dir=" + folder.root().resolve("data"),
                "-Dlog4j.configuration=file:conf/oozie-log4j.properties",
                "-Dopenjpa.Log=log4j",
                "-cp",
                joined(classpath, File.pathSeparator),
                OozieMain.class.getName())
            .directory(folder.root().toFile())
            .redirectErrorStream(true)
            .redirectOutput(output().toFile());
    // Launchers inherit both.
    command.environment().put("JAVA_HOME", java8);
    command.environment().put("JAVA_TOOL_OPTIONS", folder.javaOptions());
    process = command.start();
  }

  OozieClient client() {
    return client;
  }

  Terminal terminal() {
    return terminal;
  }

  String resourceManager() {
    return resourceManager;
  }

  /** A folder that Oozie and its launchers can read, and that goes with them. */
  Path folder() {
    return folder.root();
  }

  /** What the terminal's hdfs command sees as /apps. */
  Path apps() {
    return folder.apps();
  }

  /** What Beeline reported in the action's latest attempt. */
  String beelineLog(WorkflowAction action) throws IOException {
    return folder.launcherErrors(action.getExternalId());
  }

  /** The warnings and errors of Oozie and YARN. */
  String log() throws IOException {
    return Files.readString(output());
  }

  /** Ends the servers and their launchers, and deletes the folder. */
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    try {
      List<ProcessHandle> launchers = process.descendants().toList();
      process.destroyForcibly().waitFor();
      launchers.forEach(ProcessHandle::destroyForcibly);
      folder.delete();
    } catch (IOException e) {
      System.err.println("Could not delete " + folder.root() + ": " + e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void awaitListening() throws IOException, InterruptedException {
    long deadline = System.nanoTime() + START_TIMEOUT.toNanos();
    while (!listening()) {
      if (!process.isAlive() || System.nanoTime() - deadline > 0) {
        String said = log();
        close();
        throw new IOException("Oozie did not start:\n" + said);
      }
      Thread.sleep(200);
    }
  }

  private boolean listening() {
    try (Socket probe = new Socket(loopback(), port)) {
      return probe.isConnected();
    } catch (IOException notYet) {
      return false;
    }
  }

  private Path output() {
    return folder.root().resolve("server.out");
  }

  private static List<Path> jars(Path home) throws IOException {
    String listed = Files.readString(home.resolve("testing/runtimes/oozie/target/classpath.txt"));
    return Arrays.stream(listed.trim().split(File.pathSeparator, -1)).map(Path::of).toList();
  }

  private static List<Path> named(List<Path> jars, String pattern) {
    return jars.stream().filter(jar -> jar.getFileName().toString().matches(pattern)).toList();
  }

  private static String joined(List<Path> paths, String separator) {
    return paths.stream().map(Path::toString).collect(Collectors.joining(separator));
  }

  private static InetAddress loopback() throws IOException {
    return InetAddress.getAllByName(HOST)[0];
  }

  /** Holds each port until all are chosen, so that they differ. */
  private static List<String> freePorts(int count) throws IOException {
    List<ServerSocket> sockets = new ArrayList<>();
    try {
      while (sockets.size() < count) {
        sockets.add(new ServerSocket(0, 1, loopback()));
      }
      return sockets.stream().map(socket -> Integer.toString(socket.getLocalPort())).toList();
    } finally {
      for (ServerSocket socket : sockets) {
        socket.close();
      }
    }
  }
}
