package org.hivemerge.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A server of another project, in a folder of its own. It ends with this JVM at the latest. */
public final class Daemon implements AutoCloseable {
  private final Process process;
  private final Path log;

  public Daemon(Path folder, ProcessBuilder command) throws IOException {
    log = Files.createTempFile(folder, "daemon", ".log");
    process =
        command
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
  }

  /** For a program that ends by itself. Returns its output. */
  public String awaitSuccess() throws IOException, InterruptedException {
    int exit = process.waitFor();
    assertThat(exit).as(Files.readString(log)).isZero();
    return Files.readString(log);
  }

  public Daemon awaitPort(int port) throws IOException, InterruptedException {
    while (true) {
      assertThat(process.isAlive()).as(Files.readString(log)).isTrue();
      try (Socket unused = new Socket(InetAddress.getLoopbackAddress(), port)) {
        return this;
      } catch (IOException notYet) {
        Thread.sleep(200);
      }
    }
  }

  @Override
  public void close() {
    List<ProcessHandle> children = process.descendants().toList();
    process.destroyForcibly().onExit().join();
    children.forEach(ProcessHandle::destroyForcibly);
  }
}
