package org.hivemerge.it;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.MiniDFSCluster;

/** A real HDFS inside this process, on loopback. It ends with this JVM. */
public final class Hdfs {
  private static FileSystem shared;

  private Hdfs() {}

  public static synchronized FileSystem shared() throws IOException {
    if (shared == null) {
      Path folder = Files.createTempDirectory(Servers.HOME.resolve("testing/it/target"), "hdfs");
      shared =
          new MiniDFSCluster.Builder(new Configuration(), folder.toFile()).build().getFileSystem();
    }
    return shared;
  }
}
