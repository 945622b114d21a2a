package org.hivemerge.it.cluster.node;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Starts Hadoop's and Hive's programs. Hive Merge's jar is not on their class paths. */
public final class Jvms {
  private static final List<String> OPENED_PACKAGES =
      List.of(
          "java.io",
          "java.lang",
          "java.lang.reflect",
          "java.net",
          "java.nio",
          "java.time",
          "java.util",
          "java.util.concurrent",
          "java.util.concurrent.atomic",
          "java.util.regex",
          "sun.nio.ch");

  private final String hadoopClasspath;
  private final String hiveClasspath;

  public Jvms() throws IOException {
    // YARN's containers take their jars from this folder too.
    Path folder = Files.createDirectory(Folders.CLUSTER.resolve("hadoop"));
    List<Path> hadoop = jars("testing/runtimes/cluster", "(slf4j-log4j12|log4j)-1.*");
    for (Path jar : hadoop) {
      Files.createSymbolicLink(folder.resolve(jar.getFileName()), jar);
    }
    Path testClasses = Folders.PROJECT.resolve("testing/it-cluster/target/test-classes");
    hadoopClasspath = folder + "/*" + File.pathSeparator + testClasses;
    // Tez needs one class of Log4j 1, which Hadoop's jars supply after Log4j 2's bridge.
    List<Path> hive =
        jars("cli/runtimes/hive4", "(hadoop-client-api|logback|.*reload4j|log4j-1\\.2\\.).*");
    hiveClasspath =
        Stream.concat(
                hive.stream(), jars("testing/runtimes/cluster", "(slf4j-|log4j-1).*").stream())
            .distinct()
            .map(Path::toString)
            .collect(joining(File.pathSeparator));
  }

  public Program hadoop(String name, String mainClass, String... arguments) throws IOException {
    return start(name, "-Xmx256m", hadoopClasspath, mainClass, arguments);
  }

  public Program hive(String name, String mainClass, String... arguments) throws IOException {
    return start(name, "-Xmx1g", hiveClasspath, mainClass, arguments);
  }

  /** Takes settings as name=value. */
  public static String[] hiveconf(Stream<String> settings) {
    return settings.flatMap(setting -> Stream.of("--hiveconf", setting)).toArray(String[]::new);
  }

  /** Runs Java on another runtime's jars, with this cluster's configuration. */
  public static Program on(
      String runtime, String name, Map<String, String> environment, String... arguments)
      throws IOException {
    List<String> command =
        new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java", "-Xmx512m"));
    command.addAll(List.of(arguments));
    ProcessBuilder java = new ProcessBuilder(command);
    java.environment().putAll(environment);
    java.environment().put("CLASSPATH", Folders.CONF + File.pathSeparator + classpathOf(runtime));
    java.environment().put("JDK_JAVA_OPTIONS", options());
    return new Program(name, java);
  }

  public static String classpathOf(String runtime) throws IOException {
    return Files.readString(Folders.PROJECT.resolve(runtime + "/target/classpath.txt")).strip();
  }

  private static Program start(
      String name, String heap, String classpath, String mainClass, String... arguments)
      throws IOException {
    List<String> command = new ArrayList<>();
    command.addAll(List.of(System.getProperty("java.home") + "/bin/java", heap, mainClass));
    command.addAll(List.of(arguments));
    ProcessBuilder java = new ProcessBuilder(command);
    java.environment().put("CLASSPATH", Folders.CONF + File.pathSeparator + classpath);
    java.environment().put("JDK_JAVA_OPTIONS", options());
    return new Program(name, java);
  }

  private static String options() {
    return Stream.concat(
            Stream.of(
                "-XX:TieredStopAtLevel=1",
                // The option above cuts the default to 48 MB, which Hive overflows.
                "-XX:ReservedCodeCacheSize=200m",
                "-XX:+UseSerialGC",
                "-Xms64m",
                "-Dfile.encoding=UTF-8",
                "-Djava.net.preferIPv4Stack=true",
                "-Djava.io.tmpdir=" + Folders.CLUSTER,
                Kerberos.JVM_OPTION),
            OPENED_PACKAGES.stream().map(name -> "--add-opens=java.base/" + name + "=ALL-UNNAMED"))
        .collect(joining(" "));
  }

  private static List<Path> jars(String runtime, String leftOut) throws IOException {
    return Arrays.stream(classpathOf(runtime).split(File.pathSeparator, -1))
        .map(Path::of)
        .filter(jar -> !jar.getFileName().toString().matches(leftOut))
        .toList();
  }
}
