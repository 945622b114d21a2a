package org.hivemerge.hivesql.merge;

import java.util.Set;
import org.hivemerge.core.findings.StoredHash;
import org.hivemerge.hivesql.script.Summary;
import org.hivemerge.hivesql.script.WorkTables;
import org.hivemerge.hivesql.tables.ColumnNames;
import org.hivemerge.hivesql.tables.KeySql;
import org.hivemerge.hivesql.tables.TargetSql;
import org.hivemerge.hivesql.text.Sql;

/**
 * Looks at the {@link StoredHash}es. It keeps no state, so it needs no right to alter the target,
 * and covers hashes from anywhere.
 */
final class HashCheckSql {
  private static final int SAMPLE = 1000;

  private final TargetSql target;
  private final WorkTables work;

  HashCheckSql(TargetSql target, WorkTables work) {
    this.target = target;
    this.work = work;
  }

  /** Takes the names of the partitions that hold changed keys. */
  String sample(Set<String> partitions) {
    String rows =
        Sql.lines(
            "SELECT " + target.storedHash() + " = " + target.computedHash() + " AS agrees",
            // A LIMIT would need a second task.
            "FROM " + target.name() + " TABLESAMPLE (" + SAMPLE + " ROWS) t",
            partitions.isEmpty() ? "" : Sql.where(target.partitions().conditions(partitions)));
    String finding =
        String.format(
            "CASE WHEN agrees THEN %s WHEN NOT agrees THEN %s ELSE %s END",
            Sql.word(StoredHash.RIGHT_HASH),
            Sql.word(StoredHash.WRONG_HASH),
            Sql.word(StoredHash.MISSING_HASH));
    return Summary.add(work, finding, "1", Sql.subquery(rows, "sampled"));
  }

  /** Finds the keys whose new row has the very values of a stored one with another hash. */
  String search() {
    KeySql key = target.key();
    String rows =
        Sql.lines(
            "SELECT DISTINCT " + key.example(ColumnNames::stored) + " AS example",
            "FROM " + target.from(),
            "LEFT SEMI JOIN " + Sql.name(work.wanted()) + " w ON " + key.joinsStored("w"),
            "  AND " + target.computedHash() + " = w.version_hash",
            "WHERE " + target.storedHash() + " <> " + target.computedHash());
    return Summary.countKeys(work, StoredHash.NEEDLESS, rows);
  }
}
