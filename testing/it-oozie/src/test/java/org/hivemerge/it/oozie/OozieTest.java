package org.hivemerge.it.oozie;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.oozie.client.OozieClient;
import org.apache.oozie.client.WorkflowAction;
import org.apache.oozie.client.WorkflowJob;
import org.hivemerge.sandbox.EmbeddedHive;
import org.hivemerge.sandbox.HiveSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/**
 * Gives each test a database, a ledger and a folder, with the example job.properties pointed at
 * them. Jobs start and rerun by the commands of docs/guides/oozie.md. The tables are tgt and src,
 * and rows have | between their values.
 */
abstract class OozieTest {
  static final String ACID = " STORED AS ORC TBLPROPERTIES ('transactional'='true')";

  private static final Duration JOB_TIMEOUT = Duration.ofMinutes(3);
  private static final Pattern JOB_ID = Pattern.compile("(?m)^job: (\\S+)$");
  private static final AtomicInteger DATABASES = new AtomicInteger();

  final String database = "test_" + DATABASES.incrementAndGet();
  final Properties job = new Properties();
  EmbeddedOozie oozie;
  OozieClient client;
  Path workFolder;

  private Path deployed;
  private EmbeddedHive hive;
  private HiveSession session;

  @BeforeEach
  void prepareJob() throws Exception {
    hive = Servers.hive();
    oozie = Servers.oozie();
    client = oozie.client();
    session = hive.connect("tester");
    sql("CREATE DATABASE " + database);
    sql("USE " + database);

    deployed = Servers.deployed();
    workFolder = Files.createDirectory(oozie.folder().resolve(database));
    try (Reader example = Files.newBufferedReader(deployed.resolve("oozie/job.properties"))) {
      job.load(example);
    }
    set(
        "nameNode=file:///",
        "resourceManager=" + oozie.resourceManager(),
        "jdbcUrl=" + hive.url(),
        "hiveMerge=file://" + deployed,
        "database=" + database,
        "retryMax=0",
        "target=tgt",
        "source=src",
        "ledger=" + ledger());
  }

  @AfterEach
  void disconnect() throws SQLException {
    session.close();
  }

  void set(String... assignments) {
    for (String assignment : assignments) {
      String[] sides = assignment.split("=", 2);
      job.setProperty(sides[0], sides[1]);
    }
  }

  List<String> sql(String statement) throws SQLException {
    return session.run(statement).stream().map(row -> String.join("|", row)).toList();
  }

  /** Replaces src by a table over a text file. That needs no Tez job. */
  void stage(String columns, String... rows) throws IOException, SQLException {
    Path folder = Files.createTempDirectory(hive.folder(), "staging");
    Files.write(
        folder.resolve("rows"), Arrays.stream(rows).map(row -> row.replace('|', '\1')).toList());
    sql("DROP TABLE IF EXISTS src");
    sql("CREATE EXTERNAL TABLE src (%s) LOCATION '%s'".formatted(columns, folder.toUri()));
  }

  /** Reads the test's ledger through the shipped table. */
  List<String> steps(String columns) throws IOException, SQLException {
    session.install(Servers.HOME);
    sql("SET hivevar:merge.ledger=" + ledger());
    session.runScript(deployed.resolve("ledger.hql"));
    return sql("SELECT " + columns + " FROM merge_steps");
  }

  /** Submits the job as it is set, and returns its id. */
  String startJob() throws Exception {
    String printed = runWithJobFile(Example.START_JOB.text(), Map.of());
    Matcher id = JOB_ID.matcher(printed);
    assertThat(id.find()).as("a job's id in %s", printed).isTrue();
    return id.group(1);
  }

  /** Submits the shipped workflow without its coordinator, and returns its id. */
  String startWorkflow() throws Exception {
    Object application = job.remove(OozieClient.COORDINATOR_APP_PATH);
    if (application != null) {
      job.put(OozieClient.APP_PATH, application);
    }
    return startJob();
  }

  void rerunWorkflow(String id) throws Exception {
    runWithJobFile(Example.RERUN_WORKFLOW.text(), Map.of("WORKFLOW_ID", id));
  }

  void rerunDay(String coordinator, String nominalTime) throws Exception {
    runWithJobFile(
        Example.RERUN_DAY.text(),
        Map.of("COORDINATOR_ID", coordinator, "NOMINAL_TIME", nominalTime));
  }

  private String runWithJobFile(String commands, Map<String, String> variables) throws Exception {
    try (Writer file = Files.newBufferedWriter(workFolder.resolve("customer.properties"))) {
      job.store(file, null);
    }
    return oozie.terminal().run(commands, workFolder, variables);
  }

  /** Waits for a workflow to end, checks how it did, and returns its hive2 action. */
  WorkflowAction awaitEnd(String id, WorkflowJob.Status expected) throws Exception {
    WorkflowJob ended =
        await(
            () -> client.getJobInfo(id),
            workflow ->
                workflow.getStatus() != WorkflowJob.Status.PREP
                    && workflow.getStatus() != WorkflowJob.Status.RUNNING);
    WorkflowAction action = hiveAction(ended);
    assertThat(ended.getStatus()).as(() -> diagnosis(action)).isEqualTo(expected);
    return action;
  }

  private static WorkflowAction hiveAction(WorkflowJob workflow) {
    return workflow.getActions().stream()
        .filter(action -> action.getType().equals("hive2"))
        .findFirst()
        .orElseThrow(() -> new AssertionError(workflow + " did not reach its hive2 action"));
  }

  <T> T await(Callable<T> probe, Predicate<T> condition) throws Exception {
    long deadline = System.nanoTime() + JOB_TIMEOUT.toNanos();
    T seen = probe.call();
    while (!condition.test(seen)) {
      if (System.nanoTime() - deadline > 0) {
        throw new AssertionError("Gave up waiting at " + seen + "\n" + oozie.log());
      }
      Thread.sleep(250);
      seen = probe.call();
    }
    return seen;
  }

  private String diagnosis(WorkflowAction action) {
    String error = action.getErrorCode() + ": " + action.getErrorMessage() + "\n";
    try {
      return error + (action.getExternalId() == null ? oozie.log() : oozie.beelineLog(action));
    } catch (IOException noLog) {
      return error + noLog;
    }
  }

  private String ledger() {
    return "file://" + hive.folder().resolve("ledger-" + database);
  }
}
