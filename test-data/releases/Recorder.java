import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hivemerge.sandbox.EmbeddedHive;
import org.hivemerge.sandbox.HiveRelease;
import org.hivemerge.sandbox.HiveSession;
import org.hivemerge.sandbox.Tuning;
import org.hivemerge.sandbox.spark.EmbeddedSpark;
import org.hivemerge.sandbox.spark.SparkRelease;

/** Runs a release on real servers, and saves the tables and the ledger that it writes. */
public final class Recorder {
  private static final String ACID = " STORED AS ORC TBLPROPERTIES ('transactional'='true')";

  private final HiveSession session;
  private final Path checkout;
  private final Path output;

  private Recorder(HiveSession session, Path checkout, Path output) {
    this.session = session;
    this.checkout = checkout;
    this.output = output;
  }

  /** Takes a built checkout of the release, and the folder to write to. */
  public static void main(String[] arguments) throws Exception {
    Path checkout = Path.of(arguments[0]).toAbsolutePath();
    try (EmbeddedHive hive =
            EmbeddedHive.startWithMetastore(
                checkout, HiveRelease.HIVE4, Tuning.SMALL_DATA, Map.of());
        HiveSession session = hive.connect("recorder")) {
      session.install(checkout);
      Recorder recorder = new Recorder(session, checkout, Path.of(arguments[1]));
      recorder.rows("type1", "", Map.of("scd", "1"));
      recorder.rows(
          "type2_snapshot",
          ", valid_from DATE, valid_to DATE",
          Map.of("scd", "2", "snapshot", "true", "max_delete", "0.5"));
      recorder.events("type1_sequence", "", "1");
      recorder.events("type2_sequence", ", valid_from TIMESTAMP, valid_to TIMESTAMP", "2");
      recorder.dimension(hive.folder().resolve("ledger"));
      recorder.stream(hive);
    }
  }

  private void rows(String name, String history, Map<String, String> mode)
      throws IOException, SQLException {
    Map<String, String> options = with(mode, "key", "id");
    create(name, "id INT, name STRING", history, "");
    session.run("INSERT INTO src VALUES (1, 'a'), (2, 'a'), (3, 'a')");
    run("merge.hql", history.isEmpty() ? options : with(options, "as_of", "2026-01-01"));
    save(name, "tgt");
  }

  private void events(String name, String history, String type) throws IOException, SQLException {
    Map<String, String> options =
        Map.of(
            "key", "shop, id",
            "scd", type,
            "sequence", "changed_at, lsn",
            "delete_when", "op = 'd'");
    create(
        name,
        "id INT, shop STRING, name STRING",
        history,
        ", changed_at TIMESTAMP, lsn BIGINT, op STRING");
    session.run(
        """
        INSERT INTO src
        SELECT id, 'café', name, concat('2026-01-', dd, ' 10:30:00.25'), lsn, op
        FROM (SELECT stack(9,
          1, 'a', '05', 1, 'u',  1, 'a', '15', 1, 'u',
          2, 'a', '09', 1, 'd',
          3, 'a', '05', 1, 'u',  3, 'c', '05', 3, 'u',
          4, 'a', '05', 1, 'u',
          5, 'a', '05', 1, 'u',  5, 'b', '08', 1, 'u',
          6, 'a', '05', 1, 'u') AS (id, name, dd, lsn, op)) events""");
    run("merge.hql", options);
    // Only a memory that exists takes a bound.
    run("merge.hql", with(options, "oldest_event", "2026-01-03"));
    session.run("CREATE VIEW person AS SELECT 4 AS id, 'café' AS shop");
    run("erase.hql", Map.of("key", "shop, id", "source", "person"));
    save(name, "tgt__events", "tgt__erased", "tgt");
  }

  private void dimension(Path ledger) throws IOException, SQLException {
    Map<String, String> table = Map.of("key", "id", "scd", "2", "version_id", "sk");
    Map<String, String> options = new HashMap<>(table);
    options.putAll(Map.of("sequence", "seq", "patch", "*", "max_rejected", "50%"));
    options.put("ledger", ledger.toString());
    create(
        "dimension",
        "id INT, name STRING, city STRING",
        ", valid_from INT, valid_to INT, sk BIGINT",
        ", seq INT");
    session.run(
        """
        INSERT INTO src VALUES (1, 'Ann', 'Oslo', 5), (2, 'Bo', 'Lima', 5), (2, NULL, 'Lima', 9),
          (4, 'Di', 'Pune', 5), (NULL, 'Ed', 'Rome', 5)""");
    run("merge.hql", with(options, "run", "monday"));
    session.run("INSERT OVERWRITE TABLE src VALUES (1, '???', NULL, 10), (9, 'Test', NULL, 10)");
    run("merge.hql", with(options, "run", "tuesday"));
    try {
      run("merge.hql", with(with(options, "run", "wednesday"), "key", "nope"));
    } catch (SQLException refusal) {
      System.out.println(refusal.getMessage());
    }
    session.runScript(checkout.resolve("scripts/end-run.hql"));
    session.setVariables("merge.", with(with(table, "target", "tgt"), "since", "10"));
    session.runScript(checkout.resolve("scripts/rollback.hql"));
    session.run("CREATE VIEW person AS SELECT 4 AS id");
    run("erase.hql", Map.of("key", "id", "source", "person"));
    save("dimension", "tgt__events", "tgt__erased", "tgt__ids", "tgt__rejected", "tgt");
    try (Stream<Path> files = Files.walk(ledger)) {
      for (Path record : files.filter(file -> file.toString().endsWith(".orc")).toList()) {
        Files.copy(record, place("ledger/" + ledger.relativize(record)));
      }
    }
  }

  private void stream(EmbeddedHive hive) throws IOException, SQLException {
    create("stream", "id INT", "", "");
    Path input = Files.createDirectory(hive.folder().resolve("input"));
    Files.writeString(input.resolve("rows.csv"), "1,0");
    try (EmbeddedSpark spark =
        EmbeddedSpark.beside(hive, checkout, SparkRelease.SPARK3, Tuning.SMALL_DATA)) {
      spark
          .connect()
          .runJava(
              """
              spark.readStream().schema("id INT, row_hash BIGINT").csv("%s").writeStream()
                  .option("checkpointLocation", "%1$s-checkpoint").trigger(Trigger.AvailableNow())
                  .toTable("acid.released_stream.tgt").awaitTermination();"""
                  .formatted(input));
    }
    save("stream", "tgt__streams", "tgt");
  }

  private void create(String name, String shared, String targetOnly, String sourceOnly)
      throws SQLException {
    session.run("CREATE DATABASE released_" + name);
    session.run("USE released_" + name);
    session.run("CREATE TABLE tgt (" + shared + ", row_hash BIGINT" + targetOnly + ")" + ACID);
    session.run("CREATE EXTERNAL TABLE src (" + shared + sourceOnly + ")");
  }

  private List<List<String>> run(String script, Map<String, String> options)
      throws IOException, SQLException {
    session.setVariables("merge.", Map.of("target", "tgt", "source", "src"));
    session.setVariables("merge.", options);
    return session.runScript(checkout.resolve("scripts").resolve(script));
  }

  private void save(String name, String... tables) throws IOException, SQLException {
    List<String> dumps = new ArrayList<>();
    for (String table : tables) {
      dumps.add(dump(table));
    }
    Files.writeString(place(name + ".hql"), String.join("\n", dumps));
  }

  private String dump(String table) throws SQLException {
    List<List<String>> described = session.run("DESCRIBE " + table);
    List<List<String>> columns = described.stream().takeWhile(Recorder::isColumn).toList();
    // DESCRIBE lists a partition column twice.
    List<List<String>> partitioning =
        described.stream().skip(columns.size()).filter(Recorder::isColumn).toList();
    String definitions =
        definitions(columns.subList(0, columns.size() - partitioning.size()))
            + (partitioning.isEmpty() ? "" : " PARTITIONED BY " + definitions(partitioning));
    // The others are Hive's own, such as statistics.
    String properties =
        session.run("SHOW TBLPROPERTIES " + table).stream()
            .filter(property -> property.get(0).matches("comment|hive_merge\\..*|transactional.*"))
            .map(property -> quote(property.get(0)) + "=" + quote(property.get(1)))
            .sorted()
            .collect(Collectors.joining(",\n  "));
    String asText =
        columns.stream()
            .map(column -> "CAST(" + column.get(0) + " AS STRING)")
            .collect(Collectors.joining(", "));
    String rows =
        session.run("SELECT " + asText + " FROM " + table).stream()
            .map(row -> tuple(columns, row))
            .sorted()
            .collect(Collectors.joining(",\n  "));
    return """
        CREATE TABLE %s %s
        STORED AS ORC TBLPROPERTIES (
          %s);
        INSERT INTO %1$s VALUES
          %s;
        """
        .formatted(table, definitions, properties, rows);
  }

  private static boolean isColumn(List<String> described) {
    return described.get(0).matches("\\w+");
  }

  private static String definitions(List<List<String>> columns) {
    return columns.stream()
        .map(column -> column.get(0) + " " + column.get(1).toUpperCase(Locale.ROOT))
        .collect(Collectors.joining(", ", "(", ")"));
  }

  private static String tuple(List<List<String>> columns, List<String> row) {
    List<String> values = new ArrayList<>();
    for (int i = 0; i < row.size(); i++) {
      String value = row.get(i);
      boolean bare = value.equals("NULL") || columns.get(i).get(1).endsWith("int");
      values.add(bare ? value : quote(value));
    }
    return "(" + String.join(", ", values) + ")";
  }

  private static String quote(String text) {
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
  }

  private static Map<String, String> with(Map<String, String> options, String name, String value) {
    Map<String, String> more = new HashMap<>(options);
    more.put(name, value);
    return more;
  }

  private Path place(String name) throws IOException {
    Path file = output.resolve(name);
    Files.createDirectories(file.getParent());
    return file;
  }
}
