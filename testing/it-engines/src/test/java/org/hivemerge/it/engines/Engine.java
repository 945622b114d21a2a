package org.hivemerge.it.engines;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A child process with the jars of one module of runtimes/. */
final class Engine {
  /** Time zone faults hide in UTC. */
  private static final String NEW_YORK = "America/New_York";

  private static final Path OWN_JDK = Path.of(System.getProperty("java.home"));
  private static final List<String> OPENED_PACKAGES =
      List.of(
          "java.io",
          "java.lang",
          "java.lang.invoke",
          "java.net",
          "java.nio",
          "java.util",
          "java.util.concurrent",
          "sun.nio.ch",
          "sun.security.action",
          "sun.util.calendar");

  private final Process process;
  private final Writer statements;
  private final BufferedReader answers;
  private final Path log;

  static Engine hive(String runtime, Path folder) throws IOException {
    Path jdk = runtime.equals("hive42") ? jdk21() : OWN_JDK;
    String classpath = classpath(runtime) + File.pathSeparator + Project.JAR;
    return new Engine(jdk, classpath, "HiveMain", NEW_YORK, folder);
  }

  /** The jar is not on this class path: it comes through USING JAR alone. */
  static Engine spark(String runtime, String zone, Path folder) throws IOException {
    return new Engine(OWN_JDK, classpath(runtime), "SparkMain", zone, folder);
  }

  private Engine(Path jdk, String classpath, String main, String zone, Path folder)
      throws IOException {
    List<String> command = new ArrayList<>();
    command.add(jdk.resolve("bin/java").toString());
    OPENED_PACKAGES.forEach(name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
    command.addAll(List.of("-Xmx1g", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.addAll(List.of("-Duser.timezone=" + zone, "-Djava.io.tmpdir=" + folder));
    command.add(Engine.class.getPackageName() + "." + main);
    log = folder.resolve("engine.log");
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(folder.toFile()).redirectError(log.toFile());
    builder.environment().put("CLASSPATH", classpath);
    builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    process = builder.start();
    statements = process.outputWriter(UTF_8);
    answers = process.inputReader(UTF_8);
  }

  /** Returns the rows, with a bar between the columns. */
  List<String> run(String statement) throws IOException {
    statements.write(statement.replace('\n', ' ') + "\n");
    statements.flush();
    List<String> rows = new ArrayList<>();
    for (String line = answers.readLine(); line != null; line = answers.readLine()) {
      if (line.startsWith(Conversation.ROW)) {
        rows.add(line.substring(Conversation.ROW.length()));
      } else if (line.startsWith(Conversation.FAILED)) {
        throw new IOException(line);
      } else if (line.equals(Conversation.DONE)) {
        return rows;
      }
    }
    throw new IOException("The engine ended. Its log:\n" + Files.readString(log));
  }

  void stop() throws IOException, InterruptedException {
    try {
      statements.close();
      process.waitFor(20, TimeUnit.SECONDS);
    } finally {
      process.destroyForcibly().waitFor();
    }
  }

  private static String classpath(String runtime) throws IOException {
    return Project.HOME.resolve("testing/it-engines/target/classes")
        + File.pathSeparator
        + Project.classpath(runtime);
  }

  private static Path jdk21() throws IOException {
    String home = System.getenv("JAVA21_HOME");
    if (home == null || !Files.isExecutable(Path.of(home, "bin", "java"))) {
      throw new IOException("Hive 4.2 needs Java 21 or later. Set JAVA21_HOME to such a JDK.");
    }
    return Path.of(home);
  }
}
