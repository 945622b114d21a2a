package org.hivemerge.benchmarks.rig;

import java.io.IOException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import org.hivemerge.benchmarks.tables.Columns;
import org.hivemerge.benchmarks.tables.Feed;

/**
 * The tables of the recipe's load, each generated when it is first asked for. At scale 1 the target
 * has 1.3 million rows, and the increment has 40,000 changed, 30,000 unchanged and 30,000 new ones,
 * with keys spread evenly over the target.
 */
public record Workload(Bench bench, double scale, Columns columns) {
  /** Of each 130 keys in the target, 4 change and 3 come again unchanged. 3 more are new. */
  private static final int BLOCK = 130;

  public Workload tenth() {
    return new Workload(bench, scale / 10, columns);
  }

  public long targetRows() {
    return blocks() * BLOCK;
  }

  /** The rows that each target starts with. Their keys are even. */
  public String initial() throws IOException, SQLException {
    return plain(
        "initial", "SELECT 2 * n AS id, 0 AS revision FROM " + Columns.numbers(blocks(), BLOCK));
  }

  public String increment() throws IOException, SQLException {
    return plain("increment", keysOfIncrement());
  }

  public String transactionalIncrement() throws IOException, SQLException {
    String name = name("staged");
    String rows = increment();
    return bench.acidTable(
        name,
        "(" + columns.definitions() + ")",
        () -> bench.run("INSERT INTO " + name + " SELECT * FROM " + rows));
  }

  /** The increment as a text file would bring it. */
  public String incrementToCast() throws IOException, SQLException {
    return bench.plainTable(
        name("to_cast"),
        columns.definitionsToCast(),
        "SELECT " + columns.castToText() + " FROM " + increment());
  }

  /** The increment, with one event for each key. */
  public String incrementOfEvents() throws IOException, SQLException {
    return bench.plainTable(
        name("events"),
        columns.definitions() + ", changed_on DATE",
        "SELECT *, date_add(DATE '2026-01-01', pmod(hash(id), 28)) FROM " + increment());
  }

  /** The same changes among all other rows. */
  public String wholeTable() throws IOException, SQLException {
    String places =
        "SELECT n DIV %d AS block, n %% %1$d AS place FROM %s"
            .formatted(BLOCK + 3, Columns.numbers(blocks(), BLOCK + 3));
    return plain(
        "whole",
        """
        SELECT 2 * %1$d * block + IF(place < %1$d, 2 * place, 2 * (place - %1$d + 7) * 13 + 1) AS id,
          IF(place IN (0, 13, 26, 39), 1, 0) AS revision
        FROM (%2$s) places"""
            .formatted(BLOCK, places));
  }

  /** The target of hand-written statements, for either type. */
  public String handWrittenTarget() throws IOException, SQLException {
    return target("by_hand", handWrittenColumns(), "hash(*), CAST(NULL AS DATE)");
  }

  public String handWrittenColumns() {
    return columns.definitions() + ", `hash` INT, end_date DATE";
  }

  public Contender mergeScript(String name, String source, int scd)
      throws IOException, SQLException {
    return mergeScript(name, Feed.of(source), scd);
  }

  public Contender mergeScript(String name, Feed feed, int scd) throws IOException, SQLException {
    String target = mergeTarget("type", scd);
    Map<String, String> options = new HashMap<>(feed.optionsFor(scd));
    options.putAll(Map.of("target", target, "source", feed.table()));
    return Contender.ofMerge(
        bench, name, options, () -> bench.merge(options), digestOfMerge(target, scd));
  }

  public String mergeTarget(String role, int scd) throws IOException, SQLException {
    String hashed = columns.definitions() + ", row_hash BIGINT";
    return scd == 1
        ? target(role + scd, hashed, "row_hash(*)")
        : target(
            role + scd,
            hashed + ", valid_from DATE, valid_to DATE",
            "row_hash(*), DATE '2000-01-01', CAST(NULL AS DATE)");
  }

  public String digestOfMerge(String target, int scd) {
    return digest(target, scd == 1 ? "true" : "valid_to IS NULL");
  }

  public String digest(String target, String isOpen) {
    return Contender.digestOf(isOpen + ", " + columns.names(), target);
  }

  /** New keys are odd, so that they fall between the old ones. */
  private String keysOfIncrement() {
    return ("SELECT 2 * (n DIV 10 * %d + n %% 10 * 13) + IF(n %% 10 >= 7, 1, 0) AS id,"
            + " IF(n %% 10 < 4, 1, 0) AS revision FROM %s")
        .formatted(BLOCK, Columns.numbers(blocks(), 10));
  }

  private String target(String role, String definitions, String bookkeeping)
      throws IOException, SQLException {
    String fill =
        "INSERT INTO %s SELECT *, %s FROM %s".formatted(name(role), bookkeeping, initial());
    return bench.startingWith(
        targetRows(), bench.acidTable(name(role), "(" + definitions + ")", () -> bench.run(fill)));
  }

  private String plain(String role, String keys) throws IOException, SQLException {
    return bench.plainTable(name(role), columns.definitions(), columns.rows(keys));
  }

  public String name(String role) {
    return role + "_" + targetRows() + "_by_" + columns.width() + "_" + columns.shape();
  }

  private long blocks() {
    return Math.max(1, Math.round(10_000 * scale));
  }
}
