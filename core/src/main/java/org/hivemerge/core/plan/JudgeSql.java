package org.hivemerge.core.plan;

import static org.hivemerge.core.plan.Target.stored;

import java.util.List;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.timeline.Edit.Action;

/**
 * The pass over keys, hashes and times that gives each key its verdict, and the tables it fills.
 */
final class JudgeSql {
  private final Target target;
  private final Batch batch;
  private final WorkTables work;
  private final String keyNames;

  JudgeSql(Target target, Batch batch, WorkTables work) {
    this.target = target;
    this.batch = batch;
    this.work = work;
    this.keyNames = Sql.list(Sql.each(target.key(), Batch::stagedName));
  }

  String createSummary() {
    return createTable(
        Sql.name(work.summary()),
        "finding STRING, key_count BIGINT, source_rows BIGINT, hash_sum STRING,\n"
            + "first_example STRING, last_example STRING");
  }

  String createWanted() {
    return createTable(Sql.name(work.wanted()), "joins STRING, " + keyDefinitions());
  }

  String createEdits() {
    // The column's own type, so that the apply step compares without a cast.
    Column validFrom = target.validFrom();
    return createTable(
        Sql.name(work.edits()),
        "edit STRING, joins STRING, version_hash BIGINT, version_from "
            + (validFrom == null ? target.timeType() : validFrom.type())
            + ",\n"
            + keyDefinitions());
  }

  String judge() {
    String add = Sql.word(Action.ADD);
    return Sql.lines(
        "FROM " + Sql.subquery(verdicts(), "verdicts"),
        "INSERT INTO " + Sql.name(work.wanted()),
        "  SELECT joins, " + keyNames,
        "  WHERE finding = " + add,
        "INSERT INTO " + Sql.name(work.edits()),
        "  SELECT finding, joins, version_hash, version_from, " + keyNames,
        "  WHERE joins IS NOT NULL AND finding <> " + add,
        "INSERT INTO " + Sql.name(work.summary()),
        "  SELECT finding, count(*), sum(source_rows), "
            + Sql.hashSum("coalesce(version_hash, least_hash)")
            + ",",
        "    min(example), max(example)",
        "  GROUP BY finding, pmod(hash(example), 3)");
  }

  private String verdicts() {
    Target.History history = target.history();
    return Sql.lines(
        "SELECT " + keyNames + ", source_rows, least_hash,",
        "  finding, joins, version_hash, version_from, example",
        "FROM " + Sql.subquery(evidenceByKey(), "evidence"),
        "LATERAL VIEW merge_verdict("
            + (history == null ? noTime() : history.asOf)
            + ", least_hash, greatest_hash, loss, versions, "
            + keyNames
            + ")",
        "  verdict AS finding, joins, version_hash, version_from, example");
  }

  /**
   * CLUSTER BY moves the grouping behind the shuffle. Before it, collect_list would turn the wide
   * scan of the source from vectors to single rows.
   */
  private String evidenceByKey() {
    String bothSides = Sql.lines(sourceRows(), "UNION ALL", storedRows());
    String clustered =
        Sql.lines("SELECT * FROM " + Sql.subquery(bothSides, "sides"), "CLUSTER BY " + keyNames);
    return Sql.lines(
        "SELECT " + keyNames + ", count(source_hash) AS source_rows,",
        "  min(source_hash) AS least_hash, max(source_hash) AS greatest_hash, min(loss) AS loss,",
        "  collect_list(IF(source_hash IS NULL, struct(stored_hash, stored_from, stored_to), NULL))"
            + " AS versions",
        "FROM " + Sql.subquery(clustered, "clustered"),
        "GROUP BY " + keyNames);
  }

  private String sourceRows() {
    return Sql.lines(
        "SELECT " + Sql.list(batchKeys()) + ",",
        Sql.indent(batch.hash()) + " AS source_hash,",
        Sql.indent(batch.loss()) + " AS loss,",
        "  CAST(NULL AS BIGINT) AS stored_hash, "
            + (noTime() + " AS stored_from, " + noTime() + " AS stored_to"),
        "FROM " + batch.from());
  }

  private String storedRows() {
    Target.History history = target.history();
    Column validFrom = target.validFrom();
    List<String> selected =
        Sql.each(target.key(), key -> stored(key) + " AS " + Batch.stagedName(key));
    selected.add("CAST(NULL AS BIGINT) AS source_hash");
    selected.add("CAST(NULL AS STRING) AS loss");
    selected.add(stored(target.hash()) + " AS stored_hash");
    selected.add((validFrom == null ? noTime() : storedTime(validFrom)) + " AS stored_from");
    selected.add((history == null ? noTime() : storedTime(history.validTo)) + " AS stored_to");
    String keysOfBatch = "SELECT " + Sql.list(batchKeys()) + " FROM " + batch.from();
    List<String> sameKey =
        Sql.each(target.key(), key -> stored(key) + " = b." + Batch.stagedName(key));
    return Sql.lines(
        "SELECT " + Sql.list(selected),
        "FROM " + Sql.name(target.table().name()) + " t",
        "LEFT SEMI JOIN (" + keysOfBatch + ") b",
        "  ON " + String.join(" AND ", sameKey),
        history == null ? "" : "WHERE " + history.notEndedEarlier());
  }

  private String storedTime(Column column) {
    return column.type().equals(target.timeType())
        ? stored(column)
        : "CAST(" + stored(column) + " AS " + target.timeType() + ")";
  }

  private List<String> batchKeys() {
    return Sql.each(target.key(), key -> batch.value(key) + " AS " + Batch.stagedName(key));
  }

  private String noTime() {
    return "CAST(NULL AS " + target.timeType() + ")";
  }

  private String keyDefinitions() {
    return Sql.list(Sql.each(target.key(), key -> Batch.stagedName(key) + " " + key.type()));
  }

  /** ORC, because the default text format corrupts line breaks and the text \N. */
  private static String createTable(String name, String columns) {
    return Sql.lines(
        "CREATE TEMPORARY TABLE " + name + " (", Sql.indent(columns), ") STORED AS ORC");
  }
}
