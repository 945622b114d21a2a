package org.hivemerge.cli.demo;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hivemerge.sandbox.HiveSession;

/** Loads the snapshots in test-data/tz into the table tz.zones, through the shipped scripts. */
public final class Demo {
  private static final String COUNTS = "  %-10s  %11s  %16s  %8s  %7s  %9s  %7s%n";
  private static final String HISTORY = "  %-18s  %-10s  %-10s  %-7s  %-15s  %s%n";
  private static final String SOURCE_COLUMNS =
      "country STRING, coordinates STRING, name STRING, remark STRING";

  private final HiveSession session;
  private final Path home;
  private final Path serverFolder;
  private final PrintStream out;

  /** Takes the built project, and a folder that the server can read. */
  public Demo(HiveSession session, Path home, Path serverFolder, PrintStream out) {
    this.session = session;
    this.home = home;
    this.serverFolder = serverFolder;
    this.out = out;
  }

  public void run() throws IOException, SQLException {
    out.println("Adding hive-merge.jar with scripts/install.hql");
    session.install(home);
    session.run("CREATE DATABASE tz");
    session.run(
        "CREATE TABLE tz.zones ("
            + SOURCE_COLUMNS
            + ", row_hash BIGINT, valid_from DATE, valid_to DATE)"
            + " STORED AS ORC TBLPROPERTIES ('transactional'='true')");

    List<Path> snapshots = snapshots();
    heading(
        "Merging releases of the IANA time zone list. Each is one run of scripts/merge.hql with");
    out.println("target=tz.zones source=tz.staging key=name scd=2 snapshot=true as_of=<its date>");
    printCountsHeader();
    for (Path snapshot : snapshots) {
      stage(snapshot);
      merge(dateOf(snapshot));
    }

    printHistory();
    printZonesOn("2022-01-01");
    printZonesOn("2023-01-01");

    heading("Running the last load again changes nothing:");
    printCountsHeader();
    merge(dateOf(snapshots.get(snapshots.size() - 1)));
  }

  private List<Path> snapshots() throws IOException {
    try (Stream<Path> files = Files.list(home.resolve("test-data/tz"))) {
      return files
          .filter(file -> file.toString().endsWith(".tsv"))
          .sorted()
          .collect(Collectors.toList());
    }
  }

  private void stage(Path snapshot) throws IOException, SQLException {
    Path folder = Files.createTempDirectory(serverFolder, "staging");
    Files.copy(snapshot, folder.resolve("zones.tsv"));
    session.run("DROP TABLE IF EXISTS tz.staging");
    session.run(
        "CREATE EXTERNAL TABLE tz.staging ("
            + SOURCE_COLUMNS
            + ") ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t' LOCATION \""
            + folder.toString().replace("\\", "\\\\").replace("\"", "\\\"")
            + "\"");
  }

  private void merge(String date) throws IOException, SQLException {
    Map<String, String> options = new LinkedHashMap<>();
    options.put("target", "tz.zones");
    options.put("source", "tz.staging");
    options.put("key", "name");
    options.put("scd", "2");
    options.put("snapshot", "true");
    options.put("as_of", date);
    session.setVariables("merge.", options);
    List<String> row = new ArrayList<>(session.runScript(home.resolve("scripts/merge.hql")).get(0));
    row.add(0, date);
    out.printf(COUNTS, row.toArray());
  }

  private void printHistory() throws SQLException {
    heading("The history of a few zones:");
    out.println();
    out.printf(HISTORY, "name", "valid_from", "valid_to", "country", "coordinates", "remark");
    for (List<String> row :
        session.run(
            "SELECT name, valid_from, valid_to, country, coordinates, remark FROM tz.zones"
                + " WHERE name IN ('America/New_York', 'Europe/Kiev', 'Europe/Kyiv',"
                + " 'Europe/Uzhgorod') ORDER BY name, valid_from")) {
      out.printf(HISTORY, row.toArray());
    }
    out.println();
    out.println(
        "Europe/Kiev closes when Europe/Kyiv opens, because a snapshot deletes the keys it lacks.");
    out.println("Europe/Kyiv has two versions, because its remark changed.");
  }

  private void printZonesOn(String date) throws SQLException {
    String day = "DATE '" + date + "'";
    String heldThen = "valid_from <= " + day + " AND (valid_to IS NULL OR valid_to > " + day + ")";
    heading("The zones with the country code UA, as the table had them on " + date + ":");
    out.println("WHERE " + heldThen);
    out.println();
    out.println(
        session.run("SELECT name FROM tz.zones WHERE country = 'UA' AND " + heldThen).stream()
            .map(row -> row.get(0))
            .sorted()
            .collect(Collectors.joining(", ", "  ", "")));
  }

  private void printCountsHeader() {
    out.println();
    out.printf(
        COUNTS,
        "as_of",
        "source_rows",
        "copies_collapsed",
        "inserted",
        "updated",
        "unchanged",
        "deleted");
  }

  private void heading(String text) {
    out.println();
    out.println(text);
  }

  private static String dateOf(Path snapshot) {
    return String.valueOf(snapshot.getFileName()).replace(".tsv", "");
  }
}
