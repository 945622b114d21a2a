package org.hivemerge.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A stock HiveServer2 with ACID tables and Tez, in a process of its own, on loopback, in a folder
 * of its own. Hive Merge's jar is not on its classpath.
 */
public final class EmbeddedHive implements AutoCloseable {
  private static final String HOST = "127.0.0.1";
  private static final Duration START_TIMEOUT = Duration.ofMinutes(3);

  private final HiveRelease release;
  private final List<Path> jars;
  private final ServerFolder folder;
  private final int port;
  private final int metastorePort;
  private final List<String> java;
  private final Path buildFolder;
  private final JdbcDriver driver;
  private Process process;
  private boolean closed;

  /**
   * Starts a server and waits until it listens. It ends with {@link #close} or with this JVM.
   *
   * @param home the built project
   * @param settings additions to hive-site.xml
   */
  public static EmbeddedHive start(
      Path home, HiveRelease release, Tuning tuning, Map<String, String> settings)
      throws IOException, InterruptedException {
    return new EmbeddedHive(home, release, tuning, settings, new ServerFolder(), 0);
  }

  /**
   * Also serves the metastore over Thrift, which Spark needs. Takes any further jars for its
   * classpath.
   */
  public static EmbeddedHive startWithMetastore(
      Path home,
      HiveRelease release,
      Tuning tuning,
      Map<String, String> settings,
      Path... libraries)
      throws IOException, InterruptedException {
    return new EmbeddedHive(
        home, release, tuning, settings, new ServerFolder(), freePort(), libraries);
  }

  /**
   * Starts Hive 4 and its compactor on a folder that keeps its tables from one start to the next.
   */
  public static EmbeddedHive startIn(Path folder, Path home, Tuning tuning)
      throws IOException, InterruptedException {
    Map<String, String> settings = statementsInTurn();
    settings.put(CompactorThreads.ASKED, "true");
    return new EmbeddedHive(home, HiveRelease.HIVE4, tuning, settings, new ServerFolder(folder), 0);
  }

  /**
   * Starts Hive 4 and its metastore for measurements, in a temporary folder unless one is given.
   */
  public static EmbeddedHive startToMeasure(
      @Nullable Path folder, Path home, Tuning tuning, boolean withCompactor)
      throws IOException, InterruptedException {
    return new EmbeddedHive(
        home,
        HiveRelease.HIVE4,
        tuning,
        Collections.singletonMap(CompactorThreads.ASKED, Boolean.toString(withCompactor)),
        folder == null ? new ServerFolder() : new ServerFolder(folder),
        freePort());
  }

  /**
   * The settings for sessions that work at the same time. Inside one process, Tez's jobs share the
   * state of their inputs by name, so only one may run at once.
   */
  public static Map<String, String> statementsInTurn() {
    Map<String, String> settings = new HashMap<>();
    settings.put("hive.server2.async.exec.threads", "1");
    // The search for idle sessions would keep that one thread for itself.
    settings.put("hive.server2.session.check.interval", "0");
    return settings;
  }

  private EmbeddedHive(
      Path home,
      HiveRelease release,
      Tuning tuning,
      Map<String, String> settings,
      ServerFolder folder,
      int metastorePort,
      Path... libraries)
      throws IOException, InterruptedException {
    this.metastorePort = metastorePort;
    java = release.java();
    buildFolder = release.buildFolder(home.toAbsolutePath());
    this.release = release;
    jars = release.jars(home);
    Collections.addAll(jars, libraries);
    port = freePort();
    this.folder = folder;
    Map<String, String> site = siteSettings(release, port, settings);
    if (tuning == Tuning.SMALL_DATA) {
      // Unbounded, each server grows to a quarter of the memory, and several run side by side.
      java.add("-Xmx3g");
      java.add("-XX:TieredStopAtLevel=1");
      // The option above cuts the default to 48 MB, which Hive overflows.
      java.add("-XX:ReservedCodeCacheSize=400m");
      // Tez runs inside this server, and its cached file systems keep ended sessions' classes.
      java.add("-XX:CompressedClassSpaceSize=3g");
      if (folder.isTemporary()) {
        java.add("-Dderby.system.durability=test");
      }
      java.add("-Dderby.language.statementCacheSize=2000");
      // Hive's cleaner causes deadlocks, for which Derby would look only after 20 seconds.
      java.add("-Dderby.locks.deadlockTimeout=1");
      startTasksQuickly(site);
    }
    folder.configure(site);
    folder.useLocalFilesFor(tuning);

    java.add("-XX:+UseParallelGC");
    java.add("-XX:MaxRAMPercentage=40.0");
    java.add("-Djava.io.tmpdir=" + Files.createDirectories(folder.root().resolve("tmp")));
    process = launch();
    driver = new JdbcDriver(withJars(folder.clientConfiguration()));
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    awaitListening();
  }

  public String url() {
    return "jdbc:hive2://" + HOST + ":" + port + "/default";
  }

  /** Only for a server that {@link #startWithMetastore} started. */
  public String metastoreUri() {
    return "thrift://" + HOST + ":" + metastorePort;
  }

  /** A folder that the server can read, and that goes with it. */
  public Path folder() {
    return folder.root();
  }

  public HiveSession connect(String user) throws SQLException {
    return connect(url(), user);
  }

  /** Reaches another server with this one's driver. */
  public HiveSession connect(String url, String user) throws SQLException {
    return new HiveSession(driver.connect(url, user));
  }

  /** The command that runs the real Beeline against this server. */
  public ProcessBuilder beeline(String user, List<String> arguments) throws IOException {
    List<String> command = release.java();
    command.addAll(
        Arrays.asList(
            "-XX:TieredStopAtLevel=1",
            "-Djline.terminal=jline.UnsupportedTerminal",
            // Beeline keeps a history file in the user's home.
            "-Duser.home=" + folder.root(),
            "-cp",
            classpath(folder.clientConfiguration()),
            "org.apache.hive.beeline.BeeLine",
            "-u",
            url(),
            "-n",
            user));
    command.addAll(arguments);
    return new ProcessBuilder(command);
  }

  /**
   * Kills the server as a crash would, and starts it again on the same data and port.
   *
   * @param libraries jars that an administrator has meanwhile put on its classpath
   */
  public synchronized void restart(Path... libraries) throws IOException, InterruptedException {
    process.destroyForcibly().waitFor();
    jars.addAll(Arrays.asList(libraries));
    process = launch();
    awaitListening();
  }

  /** Ends the server and deletes its folder if that is temporary. */
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    try {
      process.destroyForcibly().waitFor();
      folder.close();
    } catch (IOException e) {
      System.err.println("Could not delete " + folder.root() + ": " + e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private Process launch() throws IOException {
    List<String> command = new ArrayList<>(java);
    command.addAll(
        Arrays.asList(
            "-cp",
            classpath(folder.serverConfiguration(), ChildJvm.ownClasses()),
            ServerMain.class.getName(),
            release.name(),
            buildFolder.toString(),
            Integer.toString(metastorePort)));
    return new ProcessBuilder(command)
        .directory(folder.root().toFile())
        .redirectErrorStream(true)
        .redirectOutput(output().toFile())
        .start();
  }

  private static Map<String, String> siteSettings(
      HiveRelease release, int port, Map<String, String> given) {
    Map<String, String> settings = new HashMap<>();
    settings.put("hive.server2.thrift.port", Integer.toString(port));
    if (release == HiveRelease.HIVE3) {
      // No schema script is published for 3.1.3, so the metastore creates its own tables.
      settings.put("datanucleus.schema.autoCreateAll", "true");
      settings.put("hive.metastore.schema.verification", "false");
    }
    settings.putAll(given);
    return settings;
  }

  private void startTasksQuickly(Map<String, String> site) throws IOException {
    site.put("tez.task.get-task.sleep.interval-ms.max", "5");
    site.put("tez.task.am.heartbeat.interval-ms.max", "10");
    site.put("tez.dag.status.pollinterval-ms", "20");
    site.put("tez.runtime.io.sort.mb", "32");
    site.put("tez.dag.recovery.enabled", "false");
    if (release == HiveRelease.HIVE4) {
      // Local Tez copies the 80 MB of hive-exec for each task, although it is on the classpath.
      // If that file's name does not end in .jar, Hive ships the jar of this setting instead.
      jars.set(
          0,
          Files.copy(
              jars.get(0),
              folder.root().resolve("hive-exec.zip"),
              StandardCopyOption.REPLACE_EXISTING));
      site.put("hive.jar.path", folder.emptyJar().toUri().toString());
    } else {
      // Hive 3 ships whichever jar holds this class.
      jars.add(
          0,
          folder.jarOfOneClass(jars.get(0), "org/apache/hadoop/hive/ql/exec/tez/DagUtils.class"));
      // Its metastore has Derby generate a class for nearly every query, and leaves statements open
      // on old connections.
      java.add("-Xverify:none");
      // Java 8 keeps all of those classes in one hash table, which never grows.
      java.add("-XX:+UnlockExperimentalVMOptions");
      java.add("-XX:PredictedLoadedClassCount=1000000");
      // It unloads them only when their space must grow, and by default lets it grow by two thirds
      // each time. It never gives that memory back.
      java.add("-XX:MetaspaceSize=700m");
      java.add("-XX:MinMetaspaceFreeRatio=1");
      site.put("hikari.maxLifetime", "30000");
    }
  }

  private void awaitListening() throws IOException, InterruptedException {
    long deadline = System.nanoTime() + START_TIMEOUT.toNanos();
    while (!listening()) {
      if (!process.isAlive() || System.nanoTime() - deadline > 0) {
        String said = new String(Files.readAllBytes(output()), UTF_8);
        close();
        throw new IOException("HiveServer2 " + release.version() + " did not start:\n" + said);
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

  private List<Path> withJars(Path... first) {
    List<Path> entries = new ArrayList<>(Arrays.asList(first));
    entries.addAll(jars);
    return entries;
  }

  private String classpath(Path... first) {
    return withJars(first).stream()
        .map(Path::toString)
        .collect(Collectors.joining(File.pathSeparator));
  }

  private static InetAddress loopback() throws IOException {
    return InetAddress.getAllByName(HOST)[0];
  }

  public static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, loopback())) {
      return socket.getLocalPort();
    }
  }
}
