package org.hivemerge.it.cluster.node;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.hivemerge.sandbox.ChildJvm;
import org.hivemerge.sandbox.Tuning;
import org.hivemerge.sandbox.spark.EmbeddedSpark;
import org.hivemerge.sandbox.spark.SparkRelease;

/** Spark's own cluster manager, with two workers. Each has an address, so Spark sees two hosts. */
public final class StandaloneSpark implements AutoCloseable {
  private static final int PORT = 7077;
  private static final String MASTER = "spark://127.0.0.1:" + PORT;

  private final SparkRelease release;
  private final Path home;
  private final List<Program> daemons = new ArrayList<>();

  /** Its executors have only the user's delegation tokens, as they do on YARN. */
  public StandaloneSpark(SparkRelease release, String user) throws Exception {
    this.release = release;
    home = Files.createDirectory(Folders.CLUSTER.resolve(release.name()));
    Files.createFile(home.resolve("RELEASE"));
    Path jars = Files.createDirectory(home.resolve("jars"));
    for (Path jar : release.jars(Folders.PROJECT)) {
      Files.createSymbolicLink(jars.resolve(jar.getFileName()), jar);
    }
    Path tokens = tokensOf(user);
    start("master", tokens, "master.Master", "--host", "127.0.0.1", "--port", String.valueOf(PORT))
        .awaitPort(PORT);
    for (String host : List.of("127.0.0.2", "127.0.0.3")) {
      start(
          host, tokens, "worker.Worker", "--host", host, "--cores", "1", "--memory", "1g", MASTER);
    }
  }

  /** Has Spark's own code fetch the tokens of HDFS and the metastore, once, into a file. */
  public static Path tokensOf(String user) throws IOException, SQLException {
    Path tokens = Folders.CLUSTER.resolve(user + ".tokens");
    if (!Files.exists(tokens)) {
      try (EmbeddedSpark submitter = alone("KRB5CCNAME", Kerberos.ticketCache(user))) {
        submitter
            .connect()
            .runJava(
                """
                var conf = spark.sparkContext().getConf()
                    .set("spark.submit.deployMode", "cluster").set("spark.master", "yarn");
                var hadoop = spark.sparkContext().hadoopConfiguration();
                var tokens = new org.apache.hadoop.security.Credentials();
                new org.apache.spark.deploy.security.HadoopDelegationTokenManager(conf, hadoop, null)
                    .obtainDelegationTokens(tokens);
                tokens.writeTokenStorageFile(new org.apache.hadoop.fs.Path("%s"), hadoop);
                """
                    .formatted(tokens.toUri()));
      }
    }
    return tokens;
  }

  /** A Spark in local mode, which finds its credentials through the variable. */
  public static EmbeddedSpark alone(String variable, Path credentials) throws IOException {
    return localDriver()
        .variable(variable, credentials.toString())
        .start(Folders.PROJECT, SparkRelease.SPARK3, Folders.LOGS);
  }

  /** A driver that knows the metastore only from the cluster's hive-site.xml. */
  private static EmbeddedSpark.Launch localDriver() {
    return new EmbeddedSpark.Launch("", Tuning.SMALL_DATA)
        .javaOption(Kerberos.JVM_OPTION)
        .onClasspath(Folders.CONF)
        .set("spark.hadoop.fs.file.impl", "org.apache.hadoop.fs.LocalFileSystem");
  }

  /** The same for a user with a ticket. */
  public static EmbeddedSpark.Launch localDriver(String user) {
    return localDriver().variable("KRB5CCNAME", Kerberos.ticketCache(user).toString());
  }

  public EmbeddedSpark driver(String user) throws IOException {
    Path testClasses = Folders.PROJECT.resolve("testing/it-cluster/target/test-classes");
    return localDriver(user)
        .onClasspath(testClasses)
        .set("spark.master", MASTER)
        .set("spark.scheduler.minRegisteredResourcesRatio", "1")
        .set("spark.cores.max", "2")
        .set("spark.executor.extraClassPath", Folders.CONF + File.pathSeparator + testClasses)
        .set("spark.executor.extraJavaOptions", Kerberos.JVM_OPTION + " -XX:TieredStopAtLevel=1")
        .set("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
        .set("spark.speculation", "true")
        .set("spark.speculation.quantile", "0.5")
        .set("spark.speculation.efficiency.enabled", "false")
        .start(Folders.PROJECT, release, Folders.LOGS);
  }

  @Override
  public void close() throws InterruptedException {
    for (Program daemon : daemons) {
      daemon.close();
    }
  }

  private Program start(String name, Path tokens, String mainClass, String... arguments)
      throws IOException {
    List<String> command = ChildJvm.java();
    command.addAll(List.of("-Xmx256m", "-XX:TieredStopAtLevel=1", "-cp", home + "/jars/*"));
    command.add("org.apache.spark.deploy." + mainClass);
    command.addAll(List.of(arguments));
    ProcessBuilder daemon = new ProcessBuilder(command);
    daemon.environment().put("SPARK_HOME", home.toString());
    daemon
        .environment()
        .put("SPARK_SCALA_VERSION", release == SparkRelease.SPARK3 ? "2.12" : "2.13");
    daemon.environment().put("HADOOP_TOKEN_FILE_LOCATION", tokens.toString());
    daemons.add(new Program(release + "-" + name, daemon));
    return daemons.get(daemons.size() - 1);
  }
}
