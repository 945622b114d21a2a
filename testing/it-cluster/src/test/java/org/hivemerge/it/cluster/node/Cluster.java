package org.hivemerge.it.cluster.node;

import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** One node with HDFS, YARN and Hive under Kerberos. It starts once, and ends with this JVM. */
public final class Cluster {
  public static final String JAR = "hdfs:///apps/hive-merge.jar";

  private static final String HDFS = "org.apache.hadoop.hdfs.server.";
  private static final String YARN = "org.apache.hadoop.yarn.server.";
  private static final int NAME_NODE_PORT = 8020;
  private static final int DATA_NODE_PORT = 9867;
  private static final int RESOURCE_MANAGER_PORT = 8032;
  private static final int SHUFFLE_PORT = 13562;
  private static final int METASTORE_PORT = 9083;

  public static Jvms jvms;
  private static Cluster shared;
  private static boolean attempted;

  /** Sessions that serve all tests, because a new one has to start its containers. */
  public final Session alice;

  /** His files are for himself alone, unless an ACL says otherwise. */
  public final Session bob;

  public static synchronized Cluster shared() throws Exception {
    if (!attempted) {
      attempted = true;
      shared = new Cluster();
    }
    if (shared == null) {
      throw new IllegalStateException("The cluster did not start. The first test says why.");
    }
    return shared;
  }

  private Cluster() throws Exception {
    if (!NetworkInterface.networkInterfaces().allMatch(card -> card.getName().equals("lo"))) {
      throw new IllegalStateException("Run these tests through Maven, which isolates the network.");
    }
    Kerberos.start(List.of("hive", "alice", "bob", "carol"));
    Site.write();
    startDaemons();
    unpackRelease();
    prepareHdfs();
    alice = Session.open(HiveServer.DO_AS, "alice", "");
    bob = Session.open(HiveServer.DO_AS, "bob", "fs.permissions.umask-mode=077");
    alice.runScript("install.hql", "jar=" + JAR);
    bob.runScript("install.hql", "jar=" + JAR);
  }

  private static void startDaemons() throws Exception {
    jvms = new Jvms();
    Program format = jvms.hadoop("format", HDFS + "namenode.NameNode", "-format");
    Program resourceManager = jvms.hadoop("resourcemanager", ResourceManagerMain.class.getName());
    Postgres.startWithHivesSchema();
    format.awaitSuccess();
    Program nameNode = jvms.hadoop("namenode", HDFS + "namenode.NameNode");
    Program dataNode = jvms.hadoop("datanode", HDFS + "datanode.DataNode");
    Program nodeManager = jvms.hadoop("nodemanager", YARN + "nodemanager.NodeManager");
    nameNode.awaitPort(NAME_NODE_PORT);
    Program metastore = jvms.hive("metastore", "org.apache.hadoop.hive.metastore.HiveMetaStore");
    dataNode.awaitPort(DATA_NODE_PORT);
    resourceManager.awaitPort(RESOURCE_MANAGER_PORT);
    nodeManager.awaitPort(SHUFFLE_PORT);
    metastore.awaitPort(METASTORE_PORT);
    Program doAs = HiveServer.DO_AS.start();
    Program caching = HiveServer.CACHING.start();
    doAs.awaitPort(HiveServer.DO_AS.port);
    caching.awaitPort(HiveServer.CACHING.port);
  }

  private static void unpackRelease() throws Exception {
    Path archive =
        Folders.PROJECT.resolve(
            "archive/target/hive-merge-" + System.getProperty("project.version") + ".tar.gz");
    Files.createDirectory(Folders.RELEASE);
    new Program(
            "unpack",
            new ProcessBuilder(
                "tar", "--strip-components=1", "-xzf" + archive, "-C" + Folders.RELEASE))
        .awaitSuccess();
  }

  private static void prepareHdfs() throws Exception {
    try (Session administrator = Session.open(HiveServer.CACHING, "hive", "")) {
      administrator.run("dfs -mkdir -p /tmp /user /apps /staging /warehouse/external");
      administrator.run("dfs -chmod 1777 /tmp /user /apps /staging");
      // All users may write all tables, whoever has created them.
      administrator.run(
          "dfs -setfacl -R -m group:loaders:rwx,default:group:loaders:rwx /warehouse");
      administrator.run("dfs -put " + Folders.RELEASE.resolve("hive-merge.jar") + " " + JAR);
    }
  }
}
