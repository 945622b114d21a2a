package org.hivemerge.sandbox.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.HashMap;
import java.util.Map;
import javax.tools.ToolProvider;

/** Compiles DataFrame code for the Spark that runs it, because the releases' signatures differ. */
final class JavaSnippet {
  /** Within Spark's working folder, and on its classpath. */
  static final String FOLDER = "snippets";

  private static final Map<String, Class<?>> COMPILED = new HashMap<>();

  private JavaSnippet() {}

  /** The body sees the session as {@code spark}, and may return a DataFrame or any value. */
  static synchronized Class<?> classOf(String body) throws IOException, ClassNotFoundException {
    Class<?> known = COMPILED.get(body);
    if (known == null) {
      known = compile("Snippet" + COMPILED.size(), body);
      COMPILED.put(body, known);
    }
    return known;
  }

  private static String jarOf(String name) throws ClassNotFoundException {
    Class<?> type = Class.forName(name, false, Thread.currentThread().getContextClassLoader());
    return type.getProtectionDomain().getCodeSource().getLocation().getPath();
  }

  private static Class<?> compile(String name, String body)
      throws IOException, ClassNotFoundException {
    String source =
        "import org.apache.spark.sql.*; import org.apache.spark.sql.streaming.*;"
            + " import static org.apache.spark.sql.functions.*;"
            + (" public class " + name + " {")
            + " public static Object run(SparkSession spark) throws Exception {"
            + (" if (true) {\n" + body + "\n} return null; } }");
    // The JVM's classpath lacks the jar, which has come through Spark's own option.
    boolean usesJar = body.contains("new org.hivemerge.spark.");
    Path folder = Files.createDirectories(Paths.get(usesJar ? FOLDER + "-of-the-jar" : FOLDER));
    Path file = Files.write(folder.resolve(name + ".java"), source.getBytes(UTF_8));
    String classpath =
        System.getProperty("java.class.path")
            + (usesJar ? File.pathSeparator + jarOf("org.hivemerge.spark.MergeTable") : "");
    ByteArrayOutputStream said = new ByteArrayOutputStream();
    String[] arguments = {
      "-proc:none", "-nowarn", "-encoding", "UTF-8", "-cp", classpath, file.toString()
    };
    if (ToolProvider.getSystemJavaCompiler().run(null, said, said, arguments) != 0) {
      throw new IOException(new String(said.toByteArray(), UTF_8));
    }
    return Class.forName(
        name,
        true,
        new URLClassLoader(
            new URL[] {folder.toUri().toURL()}, Thread.currentThread().getContextClassLoader()));
  }
}
