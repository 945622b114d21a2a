package org.hivemerge.hive.sql;

import java.time.Instant;
import org.hivemerge.core.columns.Stamps;
import org.hivemerge.core.findings.EditKind;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.sidetables.RejectedRows;

/** Sets the rows of the rejected keys aside. */
final class RejectSql {
  private final RejectedRows table;
  private final KeySql key;
  private final BatchSql batch;

  RejectSql(RejectedRows table, KeySql key, BatchSql batch) {
    this.table = table;
    this.key = key;
    this.batch = batch;
  }

  String write(WorkTables work, Findings findings, Instant start, String writer) {
    String keys =
        Sql.lines(
            "SELECT "
                + key.digest(ColumnNames::staged)
                + " AS key_digest, min(event_order) AS code",
            "FROM " + Sql.name(work.wanted()),
            "WHERE edit = " + Sql.word(EditKind.REJECT),
            "GROUP BY " + key.digest(ColumnNames::staged));
    String rows =
        Sql.lines(
            "SELECT k.code, s.loss, s.source_row, k.key_digest,",
            "  row_hash128("
                + Sql.text(String.valueOf(findings.fingerprint()))
                + ", s.source_row) AS row_digest",
            "FROM " + batch.from(),
            // By digest, because a key may hold a NULL.
            "JOIN "
                + Sql.subquery(keys, "k")
                + " ON "
                + key.sameDigest("k.key_digest", key.digest(batch::value)));
    return Sql.lines(
        "MERGE INTO " + Sql.name(table.name()) + " x",
        "USING " + Sql.subquery(rows, "e"),
        "ON " + key.sameDigest("x.row_digest", "e.row_digest"),
        "WHEN NOT MATCHED AND " + PhaseCalls.CLAIM,
        "  THEN INSERT VALUES (e.code, e.loss, e.source_row, TIMESTAMP "
            + Sql.text(Stamps.textOf(start))
            + ",",
        "    " + Sql.text(writer) + ", e.key_digest, e.row_digest)");
  }
}
