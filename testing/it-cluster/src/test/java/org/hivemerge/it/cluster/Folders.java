package org.hivemerge.it.cluster;

import java.nio.file.Path;

/** Where the project's and the cluster's files are. */
final class Folders {
  static final Path PROJECT = Path.of(System.getProperty("project.home")).normalize();
  static final Path TEST_SOURCES = PROJECT.resolve("testing/it-cluster/src/test");

  /** It outlives the cluster. */
  static final Path LOGS = PROJECT.resolve("testing/it-cluster/target/logs");

  /** The script src/test/bin/java creates this folder, and deletes it afterwards. */
  static final Path CLUSTER = Path.of(System.getProperty("java.io.tmpdir"));

  static final Path CONF = CLUSTER.resolve("conf");

  /** The DataNode's disk. */
  static final Path BLOCKS = CLUSTER.resolve("blocks");

  /** The unpacked archive. */
  static final Path RELEASE = CLUSTER.resolve("release");

  private Folders() {}
}
