package org.hivemerge.sandbox.spark;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.hivemerge.sandbox.ChildJvm;
import org.hivemerge.sandbox.EmbeddedHive;
import org.hivemerge.sandbox.Tuning;
import org.hivemerge.sandbox.spark.Wire.Answer;
import org.hivemerge.sandbox.spark.Wire.Request;

/**
 * A stock Spark in a process of its own, on loopback. It gets the built jar through --jars, and
 * ends with {@link #close} or with this JVM.
 */
public final class EmbeddedSpark implements AutoCloseable {
  private final Path folder;
  private final Process process;
  private final AtomicInteger lastNumber = new AtomicInteger();
  private final Map<Integer, CompletableFuture<List<List<String>>>> waiting =
      new ConcurrentHashMap<>();

  /** What a Spark starts with. It has two cores. */
  public static final class Launch {
    private final Map<String, String> settings = new TreeMap<>();
    private final List<String> java = ChildJvm.java();
    private final List<Path> classpath = new ArrayList<>();
    private final Map<String, String> environment = new TreeMap<>();

    /** With the catalog {@code acid}. */
    public Launch(String metastoreUri, Tuning tuning) {
      this(tuning);
      set("spark.sql.catalog.acid", "org.hivemerge.spark.AcidCatalog");
      set("spark.sql.catalog.acid.uri", metastoreUri);
    }

    public Launch(Tuning tuning) {
      set("spark.master", "local[2]");
      set("spark.ui.enabled", "false");
      set("spark.driver.host", "127.0.0.1");
      environment.put("SPARK_LOCAL_IP", "127.0.0.1");
      java.add("-XX:+UseParallelGC");
      if (tuning == Tuning.SMALL_DATA) {
        Collections.addAll(
            java, "-Xmx2g", "-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=400m");
        set("spark.sql.shuffle.partitions", "4");
        set("spark.hadoop.fs.file.impl", "org.hivemerge.sandbox.QuickLocalFiles$AsFileSystem");
      } else {
        java.add("-Xmx6g");
      }
    }

    public Launch set(String name, String value) {
      settings.put(name, value);
      return this;
    }

    public Launch javaOption(String option) {
      java.add(option);
      return this;
    }

    public Launch onClasspath(Path entry) {
      classpath.add(entry);
      return this;
    }

    /** Adds Iceberg's catalog {@code ice}, whose tables lie in that folder. */
    public Launch withIceberg(Path home, Path warehouse) {
      return withIcebergOf(home.resolve("cli/runtimes/spark3/target/iceberg.jar"), warehouse);
    }

    /** The same with the jar of another release. */
    public Launch withIcebergOf(Path jar, Path warehouse) {
      return onClasspath(jar.toAbsolutePath())
          .set("spark.sql.catalog.ice", "org.apache.iceberg.spark.SparkCatalog")
          .set("spark.sql.catalog.ice.type", "hadoop")
          .set("spark.sql.catalog.ice.warehouse", warehouse.toString());
    }

    /** Makes the session's catalog Delta's. */
    public Launch withDelta(Path home) {
      Path jars = home.toAbsolutePath().resolve("cli/runtimes/spark3/target");
      return onClasspath(jars.resolve("delta.jar"))
          .onClasspath(jars.resolve("delta-storage.jar"))
          .set("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
          .set("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog")
          .set("spark.databricks.delta.snapshotPartitions", "1");
    }

    public Launch variable(String name, String value) {
      environment.put(name, value);
      return this;
    }

    /** Takes the built project, and a folder in which to make Spark's own. */
    public EmbeddedSpark start(Path home, SparkRelease release, Path parent) throws IOException {
      return new EmbeddedSpark(
          this, home.toAbsolutePath(), release, Files.createTempDirectory(parent, "spark"));
    }
  }

  /** It works in the Hive's folder, which goes with that Hive. */
  public static EmbeddedSpark beside(
      EmbeddedHive hive, Path home, SparkRelease release, Tuning tuning) throws IOException {
    return new Launch(hive.metastoreUri(), tuning).start(home, release, hive.folder());
  }

  private EmbeddedSpark(Launch launch, Path home, SparkRelease release, Path folder)
      throws IOException {
    this.folder = folder;
    Path own = Files.createDirectory(folder.resolve(JavaSnippet.FOLDER));
    try (InputStream logging = EmbeddedSpark.class.getResourceAsStream("log4j2.properties")) {
      Files.copy(Objects.requireNonNull(logging), own.resolve("log4j2.properties"));
    }
    StringJoiner classpath = new StringJoiner(File.pathSeparator).add(own.toString());
    launch.classpath.forEach(entry -> classpath.add(entry.toString()));
    release.jars(home).forEach(jar -> classpath.add(jar.toString()));
    String main = ChildJvm.ownClasses().toString();

    List<String> command = new ArrayList<>(launch.java);
    Collections.addAll(
        command,
        "-Djava.io.tmpdir=" + Files.createDirectory(folder.resolve("tmp")),
        "-cp",
        classpath.add(main).toString(),
        "org.apache.spark.deploy.SparkSubmit",
        "--jars",
        home.resolve("spark/target/hive-merge-spark.jar").toUri().toString(),
        "--class",
        SparkMain.class.getName());
    launch.settings.forEach(
        (name, value) -> Collections.addAll(command, "--conf", name + "=" + value));
    command.add(main);
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(folder.toFile()).redirectError(log().toFile());
    builder.environment().putAll(launch.environment);
    process = builder.start();
    Thread listener = new Thread(this::listen, "spark-answers");
    listener.setDaemon(true);
    listener.start();
  }

  /** A new session, with settings and temporary views of its own. */
  public SparkClient connect() {
    return new SparkClient(this, lastNumber.incrementAndGet());
  }

  public Path log() {
    return folder.resolve("spark.log");
  }

  /** Kills it as a crash would. */
  @Override
  public void close() {
    try {
      process.destroyForcibly().waitFor();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  Future<List<List<String>>> send(int session, boolean isJava, String text) {
    Request request = new Request(lastNumber.incrementAndGet(), session, isJava, text);
    CompletableFuture<List<List<String>>> rows = new CompletableFuture<>();
    waiting.put(request.id, rows);
    try {
      Wire.send(request, process.getOutputStream());
    } catch (IOException e) {
      rows.completeExceptionally(ended(e));
    }
    return rows;
  }

  private void listen() {
    try {
      while (true) {
        Answer answer = Wire.receive(Answer.class, process.getInputStream());
        CompletableFuture<List<List<String>>> rows =
            Objects.requireNonNull(waiting.remove(answer.id));
        if (answer.failure == null) {
          rows.complete(new ArrayList<>(answer.rows));
        } else {
          rows.completeExceptionally(new SQLException(answer.failure));
        }
      }
    } catch (IOException e) {
      waiting.values().forEach(rows -> rows.completeExceptionally(ended(e)));
    }
  }

  private IOException ended(IOException cause) {
    return new IOException("Spark has ended. Its log is " + log(), cause);
  }
}
