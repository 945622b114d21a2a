package org.hivemerge.spark.remote;

import java.io.IOException;
import java.net.URL;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.spark.sql.SparkSession;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.jobs.Result;
import org.hivemerge.core.options.Names;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.record.Obstacle;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.hive.client.Rows;
import org.hivemerge.hive.client.Server;
import org.hivemerge.hive.client.ServerError;
import org.hivemerge.spark.jobs.ClusterCheckJob;
import org.hivemerge.spark.jobs.JobResult;
import org.hivemerge.spark.jobs.Source;
import org.hivemerge.spark.jobs.SparkJob;
import org.hivemerge.spark.store.FileErrors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Has HiveServer2 run jobs, for a user who may change a table but not touch its files. */
public final class RemoteJobs {
  public static final String URL = "url";
  private static final String USER = "user";
  private static final String STAGING = "staging";
  public static final List<String> ARGUMENTS =
      Collections.unmodifiableList(Arrays.asList(URL, USER, STAGING));

  private static final Logger LOG = LoggerFactory.getLogger(RemoteJobs.class);
  private static final String DRIVER = "org.apache.hive.jdbc.HiveDriver";
  private static final String PASSWORD = "hive_merge.password";
  private static final int LONGEST_ERROR = 1000;

  /** A rerun finds its step in the ledger only if its source has the same name. */
  private static final String STAGED_TABLE = "hive_merge_rows";

  private final Map<String, String> arguments;
  private final String url;
  private final Configuration conf;

  public RemoteJobs(Map<String, String> arguments, Configuration conf) {
    this.arguments = arguments;
    this.conf = conf;
    url = arguments.getOrDefault(URL, "").trim();
    if (!url.startsWith("jdbc:hive2://")) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_OPTION,
          "The options "
              + Messages.list(arguments.keySet())
              + " need a url such as jdbc:hive2://server:10000/dw.");
    }
    if (Server.holdsPassword(url)) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_OPTION,
          "The option url holds a password, which Spark's UI and the errors of Hive's driver would show. Give the user's as Hadoop's credential "
              + PASSWORD
              + ", or in $HIVE_MERGE_PASSWORD.");
    }
  }

  /**
   * A source that is none leaves it to the variables or the target's properties to name one of
   * Hive's tables.
   */
  public JobResult run(SparkJob job, TableName target, Map<String, String> options, Source source) {
    String script = job.label().replace('_', '-') + ".hql";
    if (RemoteJobs.class.getResource(script) == null) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_OPTION,
          "Only Spark has the job " + job.label() + ", so it takes no url.");
    }
    Map<String, String> variables = new TreeMap<>(options);
    variables.put(Option.TARGET.toString(), Names.quoted(target));
    String jar = variables.remove(Option.JAR.toString());
    Path staging = new Path(arguments.getOrDefault(STAGING, "/tmp").trim());
    Server server = null;
    try (StagedRows rows = new StagedRows(staging, conf)) {
      server =
          new Server(
              logIn(),
              name -> Objects.requireNonNull(RemoteJobs.class.getResourceAsStream(name)),
              LOG::info);
      if (jar != null) {
        server.install(jar.trim());
      }
      // Before the rows are written in vain.
      server.loadJar();
      if (!source.isNone()) {
        TableName staged = new TableName(target.database(), STAGED_TABLE);
        server.run(rows.write(source, staged, readerOfFiles(server)));
        variables.put(Option.SOURCE.toString(), Names.quoted(staged));
      }
      return new JobResult(resultOf(job, server.runScript(script, variables)), server.skipped());
    } catch (SQLException e) {
      throw refusalOf(e, server == null ? Server.Committed.NOTHING : server.committed());
    } catch (IOException e) {
      throw FileErrors.writing(staging, e);
    } finally {
      if (server != null) {
        server.discard();
      }
    }
  }

  private Connection logIn() throws IOException, SQLException {
    Properties login = new Properties();
    login.setProperty(
        "user",
        arguments
            .getOrDefault(USER, UserGroupInformation.getCurrentUser().getShortUserName())
            .trim());
    // Not from the job's own options, which Spark's UI may show.
    char[] stored =
        SparkSession.active().sparkContext().hadoopConfiguration().getPassword(PASSWORD);
    String password = stored == null ? System.getenv("HIVE_MERGE_PASSWORD") : new String(stored);
    if (password != null) {
      login.setProperty("password", password);
    }
    try {
      // DriverManager would not see one that came with --jars.
      return Class.forName(DRIVER, true, Thread.currentThread().getContextClassLoader())
          .asSubclass(Driver.class)
          .getConstructor()
          .newInstance()
          .connect(url, login);
    } catch (ReflectiveOperationException e) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_OPTION,
          "The option url needs Hive's JDBC driver, which this Spark lacks. Add it with --jars.",
          e);
    }
  }

  private static String readerOfFiles(Server server) throws SQLException {
    if (Boolean.parseBoolean(server.setting("hive.server2.enable.doAs"))) {
      return server.query("SELECT current_user() AS name").text(0, "name");
    }
    String principal = server.setting("hive.server2.authentication.kerberos.principal");
    return principal.isEmpty()
        ? server.setting("system:user.name")
        : principal.split("[/@]", -1)[0];
  }

  private static Result resultOf(SparkJob job, List<Rows> results) {
    Rows last = results.get(results.size() - 1);
    if (job != SparkJob.CHECK) {
      return last.asResult();
    }
    return ClusterCheckJob.with(
        results.get(0).asResult(),
        IntStream.range(0, last.rows.size())
            .mapToObj(
                row ->
                    new Obstacle(
                        last.text(row, "verdict"),
                        last.text(row, "setting"),
                        last.text(row, "reason")))
            .filter(
                found ->
                    found.verdict.equals(Obstacle.BLOCKS) || found.verdict.equals(Obstacle.RISKS))
            .collect(Collectors.toList()));
  }

  private static Refusal refusalOf(SQLException failure, Server.Committed committed) {
    ServerError error = new ServerError(String.valueOf(failure.getMessage()));
    if (error.lacksFunctions()) {
      return Refusal.of(
          ErrorCode.MERGE_BAD_SERVER,
          "The database of the option url lacks Hive Merge's functions. Name that of the permanent functions, or set the option jar.");
    }
    return error.code != null
        ? Refusal.of(error.code, error.detail + committed.note)
        : Refusal.of(
            ErrorCode.MERGE_SERVER_FAILED,
            error.detail.substring(0, Math.min(error.detail.length(), LONGEST_ERROR))
                + committed.note);
  }
}
