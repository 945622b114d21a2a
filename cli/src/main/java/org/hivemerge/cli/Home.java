package org.hivemerge.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;

/** The checkout or the unpacked archive that the command runs from. */
final class Home {
  private Home() {}

  static Path folder() {
    return Paths.get(System.getProperty("project.home", ".")).toAbsolutePath().normalize();
  }

  static Path script(String name) {
    return folder().resolve("scripts").resolve(name);
  }

  /** Only a built checkout knows where the jars of a server are. */
  static Path checkout() throws IOException {
    if (!Files.exists(folder().resolve("pom.xml"))) {
      throw new IOException(
          "This command starts a Hive of its own, which the archive does not hold. Run it from a checkout.");
    }
    return folder();
  }
}
