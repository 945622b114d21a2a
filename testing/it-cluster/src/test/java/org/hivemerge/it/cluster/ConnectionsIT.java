package org.hivemerge.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.hivemerge.it.cluster.node.Certificates;
import org.hivemerge.it.cluster.node.Cluster;
import org.hivemerge.it.cluster.node.Command;
import org.hivemerge.it.cluster.node.Folders;
import org.hivemerge.it.cluster.node.HiveServer;
import org.hivemerge.it.cluster.node.Jvms;
import org.hivemerge.it.cluster.node.Program;
import org.hivemerge.it.cluster.node.StandaloneSpark;
import org.hivemerge.sandbox.spark.EmbeddedSpark;
import org.hivemerge.sandbox.spark.SparkClient;
import org.hivemerge.sandbox.spark.SparkRelease;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** TLS, HTTP and ZooKeeper. */
class ConnectionsIT extends ClusterTest {
  private static final int METASTORE_PORT = 9084;
  private static final int ZOOKEEPER_PORT = 2181;

  @BeforeAll
  static void createCertificates() throws Exception {
    Certificates.create();
  }

  @ParameterizedTest
  @CsvSource({"binary, true", "http, true", "http, false"})
  void sparkWritesThroughAMetastoreThatItCanTrust(String transport, boolean usesTls)
      throws Exception {
    alice.run("CREATE TABLE tgt (id BIGINT)" + ACID);
    String insert = "INSERT INTO %s." + database + ".tgt VALUES (1)";
    EmbeddedSpark.Launch launch =
        StandaloneSpark.localDriver("carol")
            .set("spark.hadoop.hive.metastore.use.SSL", String.valueOf(usesTls))
            .set("spark.hadoop.hive.metastore.client.thrift.transport.mode", transport)
            .set("spark.hadoop.hive.metastore.truststore.password", Certificates.PASSWORD);
    addCatalog(launch, "trusted", "localhost", Certificates.OF_SERVERS);
    addCatalog(launch, "unknown", "localhost", Certificates.OF_STRANGER);
    addCatalog(launch, "misnamed", "127.0.0.1", Certificates.OF_SERVERS);
    Stream<String> settings =
        Stream.of(
            "metastore.thrift.port=" + METASTORE_PORT,
            "metastore.server.thrift.transport.mode=" + transport,
            "metastore.use.SSL=" + usesTls,
            "metastore.keystore.path=" + Certificates.OF_SERVERS,
            "metastore.keystore.password=" + Certificates.PASSWORD,
            "metastore.keystore.type=JKS",
            "metastore.keymanagerfactory.algorithm=SunX509",
            "metastore.compactor.initiator.on=false",
            "metastore.compactor.cleaner.on=false",
            "metastore.housekeeping.threads.on=false");
    try (Program metastore =
            Cluster.jvms.hive(
                "metastore-" + transport + "-" + usesTls,
                "org.apache.hadoop.hive.metastore.HiveMetaStore",
                Stream.concat(
                        Stream.of("-p", String.valueOf(METASTORE_PORT)),
                        Stream.of(Jvms.hiveconf(settings)))
                    .toArray(String[]::new));
        EmbeddedSpark driver = launch.start(Folders.PROJECT, SparkRelease.SPARK3, Folders.LOGS)) {
      metastore.awaitPort(METASTORE_PORT);
      SparkClient spark = driver.connect();

      spark.run(insert.formatted("trusted"));

      for (String catalog : usesTls ? List.of("unknown", "misnamed") : List.<String>of()) {
        assertThatThrownBy(() -> spark.run(insert.formatted(catalog)))
            .hasMessageContaining("MERGE_METASTORE_REFUSED: The certificate");
      }
    }
    assertThat(target("id")).containsExactly("1");
  }

  @Test
  void theCommandAndSparkMergeThroughAServerThatTheyCanTrust() throws Exception {
    alice.run("CREATE TABLE tgt (id INT, row_hash BIGINT)" + ACID);
    stage("id INT", "1");
    String binary = HiveServer.ENCRYPTED.url(database) + ";ssl=true;sslTrustStore=";
    String http =
        binary
            .replace(":10006", ":10007")
            .replace(";ssl=", ";transportMode=http;httpPath=cliservice;ssl=");
    String found =
        "jdbc:hive2://localhost:"
            + ZOOKEEPER_PORT
            + "/"
            + database
            + ";serviceDiscoveryMode=zooKeeper;zooKeeperNamespace=hiveserver2;sslTrustStore=";
    String merge = "run --target tgt --source src --key id --scd 1 --json";
    try (Program zookeeper =
            Cluster.jvms.hive(
                "zookeeper",
                "-Dzookeeper.admin.enableServer=false",
                "org.apache.zookeeper.server.ZooKeeperServerMain",
                String.valueOf(ZOOKEEPER_PORT),
                "zookeeper");
        Program server = HiveServer.ENCRYPTED.start();
        EmbeddedSpark driver =
            StandaloneSpark.localDriver("carol")
                .start(Folders.PROJECT, SparkRelease.SPARK3, Folders.LOGS)) {
      zookeeper.awaitPort(ZOOKEEPER_PORT);
      server.awaitPort(HiveServer.ENCRYPTED.port + 1);

      for (String url : List.of(binary, http, found)) {
        Command trusted =
            Command.run(
                url + Certificates.OF_SERVERS + ";trustStorePassword=" + Certificates.PASSWORD,
                "carol",
                merge);
        assertThat(trusted.output()).as(url).contains("\"source_rows\":1");
        Command refused =
            Command.run(
                url + Certificates.OF_STRANGER + ";trustStorePassword=" + Certificates.PASSWORD,
                "carol",
                merge);
        assertThat(refused.exitCode()).as(refused.output()).isEqualTo(1);
        assertThat(refused.output()).doesNotContain(Certificates.PASSWORD);
      }

      String call =
          "CALL hive_merge.merge(target => '%s.tgt', source => '%1$s.src', key => 'id', scd => 1, jar => '%s', url => '%s')";
      SparkClient spark = driver.connect();
      assertThat(
              spark
                  .run(call.formatted(database, Cluster.JAR, binary + Certificates.OF_SERVERS))
                  .get(0))
          .startsWith("1", "0", "0", "0", "1");
      assertThatThrownBy(
              () ->
                  spark.run(
                      call.formatted(database, Cluster.JAR, binary + Certificates.OF_STRANGER)))
          .hasMessageContaining("MERGE_SERVER_FAILED");
    }
    assertThat(target("id")).containsExactly("1");
  }

  private static void addCatalog(
      EmbeddedSpark.Launch launch, String name, String host, Path trustStore) {
    String catalog = "spark.sql.catalog." + name;
    launch
        .set(catalog, "org.hivemerge.spark.AcidCatalog")
        .set(catalog + ".uri", "thrift://" + host + ":" + METASTORE_PORT)
        .set(catalog + ".hive.metastore.truststore.path", trustStore.toString());
  }
}
