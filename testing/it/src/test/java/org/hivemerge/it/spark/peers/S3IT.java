package org.hivemerge.it.spark.peers;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hivemerge.it.Daemon;
import org.hivemerge.it.Fault;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.Paused;
import org.hivemerge.it.Servers;
import org.hivemerge.it.spark.rig.SparkEngine;
import org.hivemerge.sandbox.EmbeddedHive;
import org.hivemerge.sandbox.Tuning;
import org.hivemerge.sandbox.spark.EmbeddedSpark;
import org.hivemerge.sandbox.spark.SparkClient;
import org.hivemerge.sandbox.spark.SparkRelease;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tables, a ledger and a stream through s3a, on SeaweedFS. */
class S3IT extends HiveTest {
  @TempDir static Path folder;
  private static Daemon store;
  private static EmbeddedHive server;
  private static EmbeddedSpark driver;
  private SparkClient spark;

  @BeforeAll
  static void start() throws Exception {
    Path users =
        Files.writeString(
            folder.resolve("users.json"),
            "{\"identities\":[{\"name\":\"loader\",\"credentials\":[{\"accessKey\":\"key\",\"secretKey\":\"secret\"}],\"actions\":[\"Admin\"]}]}");
    int port = EmbeddedHive.freePort();
    List<String> command =
        new ArrayList<>(
            List.of(
                System.getenv("SEAWEEDFS"),
                "server",
                "-s3",
                "-dir=" + folder,
                "-ip=127.0.0.1",
                "-ip.bind=127.0.0.1",
                "-s3.ip.bind=127.0.0.1",
                "-master.telemetry=false",
                "-master.volumeSizeLimitMB=100",
                "-volume.max=30",
                "-s3.config=" + users,
                "-s3.port.iceberg=0",
                "-s3.port=" + port));
    for (String other :
        List.of(
            "master.port",
            "master.port.grpc",
            "volume.port",
            "volume.port.grpc",
            "filer.port",
            "filer.port.grpc",
            "s3.port.grpc")) {
      command.add("-" + other + "=" + EmbeddedHive.freePort());
    }
    store = new Daemon(folder, new ProcessBuilder(command)).awaitPort(port);
    String endpoint = "http://127.0.0.1:" + port;
    new Daemon(
            folder,
            new ProcessBuilder(
                "curl",
                "-sf",
                "-XPUT",
                "--aws-sigv4",
                "aws:amz:us-east-1:s3",
                "-ukey:secret",
                "-Hx-amz-content-sha256:UNSIGNED-PAYLOAD",
                endpoint + "/lake"))
        .awaitSuccess();

    Map<String, String> s3a =
        Map.of(
            "fs.s3a.endpoint",
            endpoint,
            "fs.s3a.endpoint.region",
            "us-east-1",
            "fs.s3a.path.style.access",
            "true",
            "fs.s3a.aws.credentials.provider",
            "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
            "fs.s3a.bucket.lake.access.key",
            "key",
            "fs.s3a.bucket.lake.secret.key",
            "secret");
    Map<String, String> site = new HashMap<>(s3a);
    site.put("hive.metastore.warehouse.dir", "s3a://lake/warehouse");
    Path aws = Servers.PEERS.resolve("aws.jar");
    server = Servers.startWithMetastore(site, Servers.PEERS.resolve("s3a-for-hive.jar"), aws);
    EmbeddedSpark.Launch launch =
        new EmbeddedSpark.Launch(server.metastoreUri(), Tuning.SMALL_DATA)
            .onClasspath(Servers.PEERS.resolve("s3a-for-spark.jar"))
            .onClasspath(aws);
    s3a.forEach((name, value) -> launch.set("spark.hadoop." + name, value));
    driver = launch.start(Servers.HOME, SparkRelease.SPARK3, server.folder());
  }

  @AfterAll
  static void stop() {
    driver.close();
    server.close();
    store.close();
  }

  @Override
  public EmbeddedHive server() {
    return server;
  }

  @BeforeEach
  void connectSpark() throws SQLException {
    spark = driver.connect();
    spark.run("USE acid." + database);
  }

  @Test
  void bothEnginesMergeWithOneLedgerAndAnErasureLeavesTheStore() throws Exception {
    createTarget(ID_NAME + HISTORY, "PARTITIONED BY (p INT)");
    options.putAll(parse("ledger=s3a://lake/ledger", "run=night"));
    stage(ID_NAME + ", p INT", "1|a|1", "2|b|2");
    assertThat(merge("as_of=2026-01-01")).isEqualTo("2|0|2|0|0|0|0|0");

    engine = new SparkEngine(this, spark);
    assertThat(merge("as_of=2026-01-01")).as("skipped").isEqualTo("2|0|2|0|0|0|0|0");
    stage(ID_NAME + ", p INT", "1|x|1", "2|y|3");
    assertThat(merge("as_of=2026-01-02", "run=next")).isEqualTo("2|0|0|2|0|0|0|0");
    options.keySet().removeAll(List.of("ledger", "run", "source", "scd"));
    assertThat(run("erase.hql", "where=id = 2").get(0)).startsWith("1|2|");
    assertThat(run("erase-status.hql").get(0)).startsWith("1|false|");
    Fault.COMPACT.happen(hive);
    Fault.CLEAN.happen(hive);

    assertThat(run("erase-status.hql")).containsExactly("1|true|");
    assertThat(runInHive("erase-status.hql")).containsExactly("1|true|");
    assertThat(history())
        .containsExactlyInAnyOrder("1|a|2026-01-01|2026-01-02", "1|x|2026-01-02|NULL");
  }

  @Test
  void theDriverCopiesNoFileOfRows() throws Exception {
    sql("CREATE TABLE tgt (id BIGINT) PARTITIONED BY (p INT)" + ACID);
    String copies =
        """
        var stages = spark.sparkContext().statusStore().stageList(null, false, false, new double[0], java.util.List.of());
        return stages.count(stage -> stage.name().startsWith("Hive Merge: copy") && stage.numCompleteTasks() == 3);""";

    spark.run("INSERT INTO tgt SELECT id, id % 3 FROM range(3000)");
    Paused.await(() -> joined(spark.runJava(copies)).equals(List.of("1")));
    spark.run("INSERT OVERWRITE tgt PARTITION (p = 1) SELECT 7");

    assertThat(target("count(*)")).containsExactly("2001");
    assertThat(sql("dfs -ls s3a://lake/warehouse/" + database + ".db/tgt"))
        .noneMatch(line -> line.contains("_spark_staging"));
  }

  @Test
  void aStreamThatIsStartedAgainAddsEachRowOnce() throws Exception {
    sql("CREATE TABLE feed (id BIGINT, name STRING)" + ACID);
    createTarget("id BIGINT, name STRING, row_hash BIGINT");
    String stream =
        """
        spark.readStream().table("feed").writeStream().format("hive-merge").option("target", "tgt").option("key", "id").option("scd", 1)
            .option("checkpointLocation", "s3a://lake/checkpoint").trigger(Trigger.AvailableNow()).start().awaitTermination();""";

    spark.run("INSERT INTO feed VALUES (1, 'a'), (2, 'b')");
    spark.runJava(stream);
    spark.run("INSERT INTO feed VALUES (2, 'c')");
    spark.runJava(stream);
    spark.runJava(stream);

    assertThat(target("id, name")).containsExactlyInAnyOrder("1|a", "2|c");
  }

  /** S3's rename would let two writers publish one number, and one's change would be lost. */
  @Test
  void writersOfOneRecordLoseNoChangeAndADeadOneBlocksNone() throws Exception {
    assertThat(
            joined(
                spark.runJava(
                    """
        var conf = spark.sessionState().newHadoopConf();
        var record = new org.apache.hadoop.fs.Path("s3a://lake/table/record");
        record.getFileSystem(conf).create(new org.apache.hadoop.fs.Path(record, ".0.draft")).close();
        Class<?> type = Thread.currentThread().getContextClassLoader().loadClass("org.hivemerge.ledger.files.NumberedFile");
        Object file = type.getConstructor(record.getClass(), org.apache.hadoop.conf.Configuration.class).newInstance(record, conf);
        java.util.function.UnaryOperator<String> add = text -> text + "x";
        java.util.concurrent.Callable<Object> change = () -> type.getMethod("update", java.util.function.UnaryOperator.class).invoke(file, add);
        for (var done : java.util.concurrent.Executors.newFixedThreadPool(4).invokeAll(java.util.Collections.nCopies(24, change))) {
          done.get();
        }
        return type.getMethod("read").invoke(file).toString().length() >= 24;""")))
        .containsExactly("true");
  }
}
