package org.hivemerge.cli;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import org.hivemerge.core.error.Messages;
import org.hivemerge.hive.client.Rows;
import org.hivemerge.hive.client.Server;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** What the commands that reach a server share: the connection, and the two forms of output. */
abstract class ServerCommand implements Callable<Integer> {
  private static final String PASSWORD = "HIVE_MERGE_PASSWORD";
  private static final Gson JSON =
      new GsonBuilder().serializeNulls().disableHtmlEscaping().create();

  @Spec
  @SuppressWarnings("NullAway.Init") // picocli sets it.
  CommandSpec spec;

  @Option(
      names = {"-u", "--url"},
      paramLabel = "URL",
      defaultValue = "${env:HIVE_MERGE_URL}",
      order = 1,
      description =
          "The server's JDBC URL, such as jdbc:hive2://server:10000/dw. Default: $HIVE_MERGE_URL.")
  @Nullable String url;

  @Option(
      names = {"-n", "--user"},
      paramLabel = "NAME",
      order = 2,
      description = "The user. Default: your login name. A password comes from $" + PASSWORD + ".")
  String user = System.getProperty("user.name");

  @Option(
      names = "--password-file",
      paramLabel = "FILE",
      order = 3,
      description = "A file whose first line is the password.")
  @Nullable Path passwordFile;

  @Option(
      names = "--jar",
      paramLabel = "PATH",
      defaultValue = "${env:HIVE_MERGE_JAR}",
      order = 4,
      description =
          "Where the server finds hive-merge.jar. Default: $HIVE_MERGE_JAR, or else the URL's database has permanent functions.")
  @Nullable String jar;

  @Option(
      names = "--json",
      order = 5,
      description = "Print the result or the error as one JSON object.")
  boolean json;

  private @Nullable Server connected;

  /** Does the work, and returns the exit code. */
  abstract int run(Server server) throws IOException, SQLException;

  @Override
  public Integer call() throws IOException, SQLException {
    requireDecoded();
    checkFlags();
    try (Server server = connect()) {
      connected = server;
      return run(server);
    }
  }

  /** Refuses flags that do not go together, before any server is asked. */
  void checkFlags() {}

  /** Opens a session that has the functions. */
  Server connect() throws IOException, SQLException {
    Server server =
        new Server(
            logIn(),
            name -> Files.newInputStream(Home.script(name)),
            spec.commandLine().getErr()::println);
    try {
      if (jar != null) {
        server.install(jar);
      }
      return server;
    } catch (IOException | SQLException | RuntimeException e) {
      server.close();
      throw e;
    }
  }

  boolean isGiven(String flag) {
    return spec.commandLine().getParseResult().hasMatchedOption(flag);
  }

  Server.Committed committed() {
    return connected == null ? Server.Committed.NOTHING : connected.committed();
  }

  /** Prints the text, or with --json the fields. */
  void print(String text, Map<String, ?> fields) {
    PrintWriter out = spec.commandLine().getOut();
    // Gson leaves some control characters as they are, and a terminal would act on them.
    out.println(json ? Messages.oneLine(JSON.toJson(fields)) : text);
    out.flush();
  }

  /** Returns its exit code. */
  int print(Answer answer) {
    print(answer.text, answer.fields);
    return answer.exitCode;
  }

  /** Runs a script, and prints its one row of counts. */
  int printCounts(Server server, String script) throws IOException, SQLException {
    Rows counts = server.runScript(script, options()).get(0);
    print(TextTable.of(counts), counts.rows.get(0));
    return Exit.OK;
  }

  /** The merge options that were given as flags, as variables. */
  Map<String, String> options() {
    return MergeFlags.given(spec);
  }

  ParameterException usage(String message) {
    return new ParameterException(spec.commandLine(), message);
  }

  /** Java replaces the bytes that the locale cannot read, so two tokens could become one. */
  private void requireDecoded() {
    for (OptionSpec flag : spec.commandLine().getParseResult().matchedOptions()) {
      if (flag.originalStringValues().stream().anyMatch(value -> value.contains("\uFFFD"))) {
        throw usage(
            flag.longestName()
                + " has characters that this locale cannot read. Set LC_ALL to one that can, such as C.UTF-8.");
      }
    }
  }

  private Connection logIn() throws IOException, SQLException {
    if (url == null || !url.startsWith("jdbc:hive2://")) {
      throw usage("Give the server with --url, as in jdbc:hive2://server:10000/dw.");
    }
    if (isGiven("--url") && Server.holdsPassword(url)) {
      throw usage(
          "Other users can read a command line, so keep passwords out of --url. Use $"
              + PASSWORD
              + " or --password-file, or put the URL in $HIVE_MERGE_URL.");
    }
    Properties login = new Properties();
    login.setProperty("user", user);
    String password =
        passwordFile == null
            ? System.getenv(PASSWORD)
            : Files.readAllLines(passwordFile).stream().findFirst().orElse("");
    if (password != null) {
      login.setProperty("password", password);
    }
    return DriverManager.getConnection(url, login);
  }
}
