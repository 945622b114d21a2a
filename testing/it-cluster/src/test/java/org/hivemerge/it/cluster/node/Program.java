package org.hivemerge.it.cluster.node;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;

/** A child process with a log of its own. It ends with this JVM at the latest. */
public final class Program implements AutoCloseable {
  private final String name;
  private final Path log;
  private final Process process;

  public Program(String name, ProcessBuilder command) throws IOException {
    this.name = name;
    log = Files.createDirectories(Folders.LOGS).resolve(name + ".log");
    process =
        command
            .directory(Folders.CLUSTER.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
  }

  public void awaitSuccess() throws IOException, InterruptedException {
    if (process.waitFor() != 0) {
      throw failure();
    }
  }

  @Override
  public void close() throws InterruptedException {
    process.destroy();
    process.waitFor();
  }

  public void awaitPort(int port) throws Exception {
    Await.until(name + " listens", () -> listensOn(port));
  }

  private boolean listensOn(int port) throws IOException {
    if (!process.isAlive()) {
      throw failure();
    }
    try (Socket probe = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return probe.isConnected();
    } catch (IOException notYet) {
      return false;
    }
  }

  private IOException failure() throws IOException {
    return new IOException(name + " failed:\n" + Files.readString(log));
  }
}
