package org.hivemerge.it.spark.rig;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Stops or fails one of Spark's tasks at a row. Spark calls the static methods from SQL. */
public record Gate(Path file) {
  public static Gate in(Path folder) throws IOException {
    return new Gate(Files.createTempDirectory(folder, "gate").resolve("reached"));
  }

  /** A condition that holds, once the gate is open. */
  public String passed() {
    return call("pass");
  }

  /** A condition that fails the first task that tests it, and then holds. */
  public String passedAtTheSecondTry() {
    return call("failOnce");
  }

  public boolean isReached() {
    return Files.exists(file);
  }

  public void open() throws IOException {
    Files.writeString(file.resolveSibling("open"), "");
  }

  public static boolean pass(String file) throws IOException, InterruptedException {
    Files.writeString(Path.of(file), "");
    while (!Files.exists(Path.of(file).resolveSibling("open"))) {
      Thread.sleep(20);
    }
    return true;
  }

  public static boolean failOnce(String file) throws IOException {
    if (Path.of(file).toFile().createNewFile()) {
      throw new IOException("injected fault");
    }
    return true;
  }

  private String call(String method) {
    return "java_method('%s', '%s', '%s') = 'true'".formatted(Gate.class.getName(), method, file);
  }
}
