package org.hivemerge.it.spark.rig;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hivemerge.it.Engine;
import org.hivemerge.it.HiveTest;
import org.hivemerge.sandbox.spark.SparkClient;

/**
 * Runs a test's merges with format("hive-merge"), and its other jobs with CALL. Spark's own client
 * cannot read the tables of Hive 4, so Hive hands the source's rows over as a file.
 *
 * @param takesShortcuts true if the rows then go into Parquet, and even the fewest count as a large
 *     load
 */
public record SparkEngine(HiveTest test, SparkClient spark, boolean takesShortcuts)
    implements Engine {

  private static final Pattern NANOS = Pattern.compile(":\\d\\d\\.\\d{7}");
  private static final String OPTIONS =
      """
      java.util.Properties given = new java.util.Properties();
      try (java.io.Reader in = java.nio.file.Files.newBufferedReader(java.nio.file.Path.of(spark.conf().get("test.options")))) {
        given.load(in);
      }
      """;
  private static final String CALL =
      """
      java.util.Map<String, Object> values = new java.util.HashMap<>();
      java.util.StringJoiner call = new java.util.StringJoiner(", ", "CALL hive_merge." + given.remove("job") + "(", ")");
      given.forEach((name, value) -> {
        call.add(name + " => :p" + values.size());
        values.put("p" + values.size(), value);
      });
      return spark.sql(call.toString(), values);
      """;
  private static final String SHORTCUTS =
      """
      spark.conf().set("spark.sql.adaptive.advisoryPartitionSizeInBytes", "2");
      spark.conf().set("spark.sql.parquet.datetimeRebaseModeInWrite", "CORRECTED");
      String files = spark.conf().get("test.parquet");
      spark.table("source_rows").write().parquet(files);
      spark.read().schema(spark.table("source_rows").schema()).parquet(files).createOrReplaceTempView("source_rows");
      """;

  private static final String WRITE =
      """
      DataFrameWriter<Row> write = spark.table("source_rows").write().format("hive-merge").mode("append");
      given.forEach((name, value) -> write.option((String) name, (String) value));
      write.save();
      return spark.read().format("hive-merge").option("target", given.getProperty("target")).load().drop("skipped", "write_id");
      """;

  public SparkEngine(HiveTest test, SparkClient spark) {
    this(test, spark, false);
  }

  @Override
  public Said run(String script, Map<String, String> options) throws IOException, SQLException {
    Map<String, String> all = new HashMap<>(options);
    String source = options.getOrDefault("source", "");
    boolean isMerge = script.equals("merge.hql");
    if (isMerge
        || script.equals("diff.hql")
        || (!source.isEmpty() && script.matches("(erase|readmit).*"))) {
      handOver(source.isEmpty() ? "src" : source);
      all.put("source", "source_rows");
    }
    all.put("job", Engine.jobOf(script));
    int logged = spark.logged().size();
    // Only the format lets a test give the rows the name of Hive's table.
    List<String> rows = isMerge ? merge(options) : runWith(all, CALL);
    return new Said(
        spark.logged().stream()
            .skip(logged)
            .filter(line -> line.contains(" JobSession: "))
            .map(line -> line.split(" JobSession: ", 2)[1])
            .toList(),
        rows);
  }

  /** Merges the temporary view source_rows. */
  public List<String> merge(Map<String, String> options) throws IOException, SQLException {
    return runWith(options, WRITE);
  }

  private List<String> runWith(Map<String, String> options, String code)
      throws IOException, SQLException {
    Properties given = new Properties();
    given.putAll(options);
    Path file = Files.createTempFile(test.hive.folder(), "options", "");
    try (Writer out = Files.newBufferedWriter(file)) {
      given.store(out, null);
    }
    spark.run("SET test.options=" + file);
    return HiveTest.joined(spark.runJava(OPTIONS + code));
  }

  /** Makes the temporary view source_rows of a table or view of Hive's. */
  public void handOver(String source) throws IOException, SQLException {
    List<List<String>> columns =
        test.session.run("DESCRIBE " + source).stream()
            .takeWhile(row -> !row.get(0).isBlank())
            .toList();
    List<String> asText = new ArrayList<>();
    for (List<String> column : columns) {
      asText.add(
          "'c%d', %s".formatted(asText.size(), asText(quoted(column.get(0)), column.get(1))));
    }
    List<String> rows =
        test.sql(
            "SELECT merge_json(named_struct(%s)) FROM %s"
                .formatted(String.join(", ", asText), source));
    Path file = Files.write(Files.createTempFile(test.hive.folder(), "rows", ".json"), rows);
    boolean hasNanos = rows.stream().anyMatch(NANOS.asPredicate());
    List<String> fields = new ArrayList<>();
    List<String> typed = new ArrayList<>();
    for (List<String> column : columns) {
      String field = "c" + fields.size();
      fields.add(field + " STRING");
      typed.add(ofText(field, column.get(1), hasNanos) + " AS " + quoted(column.get(0)));
    }
    spark.run(
        "CREATE OR REPLACE TEMPORARY VIEW source_text (%s) USING json OPTIONS (path '%s')"
            .formatted(String.join(", ", fields), file.toUri()));
    spark.run(
        "CREATE OR REPLACE TEMPORARY VIEW source_rows AS SELECT %s FROM source_text"
            .formatted(String.join(", ", typed)));
    if (takesShortcuts && !typed.toString().contains("NULL AS")) {
      spark.run("SET test.parquet=" + file.toUri() + ".parquet");
      spark.runJava(SHORTCUTS);
    }
  }

  private static String asText(String column, String type) {
    if (type.contains("<")) {
      return "merge_json(" + column + ")";
    }
    if (type.startsWith("decimal")) {
      // As a STRING, Hive 3 would drop digits.
      return "CAST(" + column + " AS VARCHAR(41))";
    }
    String text = "CAST(" + column + " AS STRING)";
    if (type.equals("date")) {
      // Hive 3 prints the year 0 as the year 1.
      return "IF(%s < DATE '0001-01-01', concat('0000', substr(%s, 5)), %2$s)"
          .formatted(column, text);
    }
    return type.equals("binary") ? "hex(" + column + ")" : text;
  }

  /** A time with nanoseconds can reach Spark only as text. */
  private static String ofText(String text, String type, boolean hasNanos) {
    String inSpark =
        type.replaceAll("\\btimestamp\\b", "timestamp_ntz")
            .replaceAll("(var)?char\\(\\d+\\)", "string");
    if (type.contains("<")) {
      String named = inSpark.replaceAll("(\\w+):", "`$1`:");
      // JSON has only text as a map's keys, and Hive does not quote those that are numbers.
      String parsed =
          "from_json(concat('{v:', %s, '}'), 'v %s', map('allowUnquotedFieldNames', 'true')).v"
              .formatted(
                  text,
                  named.replaceAll("map<\\w+,", "map<string,").replace("timestamp_ntz", "string"));
      // Without ANSI mode, CAST refuses to convert a map's keys.
      Matcher map = Pattern.compile("map<(\\w+),.*").matcher(named);
      return "CAST(%s AS %s)"
          .formatted(
              map.matches()
                  ? "transform_keys(%s, (k, v) -> CAST(k AS %s))".formatted(parsed, map.group(1))
                  : parsed,
              named);
    }

    return switch (type) {
      case "binary" -> "unhex(" + text + ")";
      case "void" -> "NULL";
      default ->
          type.equals("timestamp") && hasNanos ? text : "CAST(" + text + " AS " + inSpark + ")";
    };
  }

  private static String quoted(String name) {
    return "`" + name.replace("`", "``") + "`";
  }
}
