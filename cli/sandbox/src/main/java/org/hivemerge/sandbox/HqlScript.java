package org.hivemerge.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** Splits a shipped script, in which comments fill whole lines and a statement's ; ends a line. */
public final class HqlScript {
  private HqlScript() {}

  public static List<String> statements(Path script) throws IOException {
    return statements(new String(Files.readAllBytes(script), UTF_8));
  }

  public static List<String> statements(String script) {
    return Arrays.stream(script.replaceAll("(?m)^\\h*--.*$", "").split("(?m);\\h*$", -1))
        .map(String::trim)
        .filter(statement -> !statement.isEmpty())
        .collect(Collectors.toList());
  }
}
