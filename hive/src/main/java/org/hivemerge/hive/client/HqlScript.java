package org.hivemerge.hive.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** Splits a shipped script, in which comments fill whole lines and a statement's ; ends a line. */
public final class HqlScript {
  private HqlScript() {}

  public static List<String> statements(Path script) throws IOException {
    return statements(Files.newInputStream(script));
  }

  static List<String> statements(InputStream script) throws IOException {
    try (BufferedReader text = new BufferedReader(new InputStreamReader(script, UTF_8))) {
      return statements(text.lines().collect(Collectors.joining("\n")));
    }
  }

  public static List<String> statements(String script) {
    return Arrays.stream(script.replaceAll("(?m)^\\h*--.*$", "").split("(?m);\\h*$", -1))
        .map(String::trim)
        .filter(statement -> !statement.isEmpty())
        .collect(Collectors.toList());
  }
}
