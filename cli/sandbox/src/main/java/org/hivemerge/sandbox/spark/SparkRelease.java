package org.hivemerge.sandbox.spark;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.hivemerge.sandbox.ChildJvm;

/** A line of Spark that can be embedded. */
public enum SparkRelease {
  SPARK3("3.5", "cli/runtimes/spark3"),
  SPARK4("4", "cli/runtimes/spark4");

  private final String version;
  private final String module;

  SparkRelease(String version, String module) {
    this.version = version;
    this.module = module;
  }

  public String version() {
    return version;
  }

  public List<Path> jars(Path home) throws IOException {
    return ChildJvm.jarsListedIn(home.resolve(module).resolve("target"));
  }
}
