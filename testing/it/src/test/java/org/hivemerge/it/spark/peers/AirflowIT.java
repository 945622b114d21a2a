package org.hivemerge.it.spark.peers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.hivemerge.it.Daemon;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.Paused;
import org.hivemerge.it.Servers;
import org.hivemerge.it.Shell;
import org.hivemerge.sandbox.EmbeddedHive;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** scripts/airflow/merge_customer.py, under a real Airflow's scheduler. */
class AirflowIT extends HiveTest {
  private static final Path PREFIX = Path.of(System.getenv("AIRFLOW_PREFIX"));
  private static final String DAG = "merge_customer";

  @TempDir Path home;
  private final Map<String, String> environment = new HashMap<>();
  private final List<String> mail = new CopyOnWriteArrayList<>();

  @Test
  void retriesSkipsBackfillsAndAlerts() throws Exception {
    sql("CREATE DATABASE dw");
    sql("CREATE DATABASE stg");
    sql(
        "CREATE TABLE dw.customer ("
            + ID_NAME
            + HISTORY
            + ") STORED AS ORC TBLPROPERTIES ('transactional'='true', 'merge.key'='id', 'merge.scd'='2')");
    for (int day = 1; day <= 3; day++) {
      sql(
          "CREATE VIEW stg.customer_2026010%d AS SELECT 1 AS id, 'day %1$d' AS name"
              .formatted(day));
    }
    int port = EmbeddedHive.freePort();
    Path jar = Files.createSymbolicLink(home.resolve("hive-merge.jar"), Servers.JAR);
    try (ServerSocket smtp = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      new Thread(() -> takeMail(smtp)).start();
      install(port, smtp.getLocalPort(), jar);
      try (Daemon api =
              airflow(
                  "api-server",
                  "--host=127.0.0.1",
                  "--port=" + port,
                  "--workers=1",
                  "--apps=execution");
          Daemon scheduler = airflow("scheduler", "--skip-serve-logs")) {
        api.awaitPort(port);

        // The scheduler starts today's run, which has no source.
        airflow("dags", "unpause", DAG).awaitSuccess();
        awaitTasks("2099-01-01", "failed 1");
        Paused.await(() -> mail.toString().contains("MERGE_BAD_OPTION"));

        Files.delete(jar);
        airflow("dags", "trigger", DAG, "--logical-date=2026-01-03T00:00:00+00:00").awaitSuccess();
        awaitTasks("2026-01-04", "up_for_retry 1");
        Files.createSymbolicLink(jar, Servers.JAR);
        awaitTasks("2026-01-04", "success 2");

        airflow("tasks", "clear", DAG, "--yes", "--start-date=2026-01-03", "--end-date=2026-01-04")
            .awaitSuccess();
        awaitTasks("2026-01-04", "success 3");
        assertThat(query("SELECT value FROM xcom")).contains("skipped");

        airflow(
                "backfill",
                "create",
                "--dag-id=" + DAG,
                "--from-date=2026-01-01",
                "--to-date=2026-01-02",
                "--max-active-runs=1")
            .awaitSuccess();
        awaitTasks("2026-01-03", "success 1\nsuccess 1");
      }
    }
    assertThat(sql("SELECT name, valid_from, valid_to FROM dw.customer"))
        .containsExactlyInAnyOrder(
            "day 1|2026-01-01|2026-01-02", "day 2|2026-01-02|2026-01-03", "day 3|2026-01-03|NULL");
    assertThat(mail).hasSize(1);
  }

  private void install(int port, int smtpPort, Path jar) throws Exception {
    Shell shell = new Shell(hive);
    Files.writeString(
        Files.createDirectory(home.resolve("dags")).resolve(DAG + ".py"),
        Files.readString(shell.folder().resolve("scripts/airflow/" + DAG + ".py"))
            .replace("/opt/hive-merge", shell.folder().toString())
            .replace("hdfs:///apps/", home.toUri().toString())
            .replace("minutes=5", "seconds=10"));
    environment.putAll(
        parse(
            "AIRFLOW_HOME=" + home,
            "AIRFLOW__CORE__LOAD_EXAMPLES=false",
            "AIRFLOW__CORE__PARALLELISM=1",
            "AIRFLOW__API__BASE_URL=http://127.0.0.1:" + port,
            "AIRFLOW_CONN_SMTP_DEFAULT=smtp://127.0.0.1:"
                + smtpPort
                + "?disable_tls=true&disable_ssl=true",
            "PATH=" + PREFIX.resolve("bin") + ":" + System.getenv("PATH"),
            "HIVE_MERGE_URL=" + hive.url(),
            "HIVE_MERGE_JAR=file://" + jar));
    airflow("db", "migrate").awaitSuccess();
    airflow("dags", "reserialize").awaitSuccess();
  }

  private Daemon airflow(String... arguments) throws IOException {
    ProcessBuilder command = new ProcessBuilder(PREFIX.resolve("bin/airflow").toString());
    command.command().addAll(List.of(arguments));
    command.environment().putAll(environment);
    return new Daemon(home, command);
  }

  /** Takes the states and attempts of the tasks before a day. */
  private void awaitTasks(String day, String wanted) throws Exception {
    String tasks =
        "SELECT t.state || ' ' || try_number FROM task_instance t JOIN dag_run USING (run_id) WHERE logical_date < '"
            + day
            + "'";
    Instant deadline = Instant.now().plusSeconds(300);
    while (!query(tasks).equals(wanted) && Instant.now().isBefore(deadline)) {
      Thread.sleep(1000);
    }
    assertThat(query(tasks)).isEqualTo(wanted);
  }

  private String query(String sql) throws Exception {
    String print =
        "import sqlite3, sys; [print(row[0]) for row in sqlite3.connect('airflow.db').execute(sys.argv[1])]";
    return new Daemon(
            home, new ProcessBuilder(PREFIX.resolve("bin/python").toString(), "-c", print, sql))
        .awaitSuccess()
        .strip();
  }

  private void takeMail(ServerSocket smtp) {
    while (!smtp.isClosed()) {
      try (Socket client = smtp.accept()) {
        BufferedReader in =
            new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8));
        PrintStream out = new PrintStream(client.getOutputStream(), true, UTF_8);
        out.print("220 ready\r\n");
        for (String line = in.readLine(); line != null; line = in.readLine()) {
          if (line.equalsIgnoreCase("data")) {
            out.print("354 go on\r\n");
            String message =
                in.lines().takeWhile(text -> !text.equals(".")).collect(Collectors.joining("\n"));
            mail.add(
                message
                    + new String(
                        Base64.getMimeDecoder()
                            .decode(message.replaceFirst("(?s).*base64\n\n(.*?)\n--.*", "$1")),
                        UTF_8));
          }
          out.print("250 ok\r\n");
        }
      } catch (IOException closed) {
        // The loop's condition tells whether that was the client or the test.
      }
    }
  }
}
