package org.hivemerge.it.cluster.node;

import java.nio.file.Path;

/** Where the project's and the cluster's files are. */
public final class Folders {
  public static final Path PROJECT = Path.of(System.getProperty("project.home")).normalize();
  public static final Path TEST_SOURCES = PROJECT.resolve("testing/it-cluster/src/test");

  /** It outlives the cluster. */
  public static final Path LOGS = PROJECT.resolve("testing/it-cluster/target/logs");

  /** The script src/test/bin/java creates this folder, and deletes it afterwards. */
  public static final Path CLUSTER = Path.of(System.getProperty("java.io.tmpdir"));

  public static final Path CONF = CLUSTER.resolve("conf");

  /** The DataNode's disk. */
  public static final Path BLOCKS = CLUSTER.resolve("blocks");

  /** The unpacked archive. */
  public static final Path RELEASE = CLUSTER.resolve("release");

  private Folders() {}
}
