package org.hivemerge.hive.sql;

import java.util.List;
import java.util.Map;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.findings.Count;
import org.hivemerge.core.findings.EditKind;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.text.Form;
import org.hivemerge.core.timeline.Finding;

/**
 * Proves that a phase's statements ran to their end. A client may go on after an error, as Beeline
 * does with --force, and empty findings would then pass for an unchanged batch.
 */
public final class Receipts {
  private static final String WORK_TABLE = "work_table";
  private static final String FINDING = "finding";
  private static final String EDITS = "edits";
  private static final String TABLE = "table";
  private static final String COLUMN = "column";
  private static final String PROPERTY = "property";
  private static final String VALUE = "value";

  private Receipts() {}

  static Form ofWorkTable(TableName table) {
    return Form.EMPTY.with(WORK_TABLE, table);
  }

  static Form ofFinding(Finding finding) {
    return Form.EMPTY.with(FINDING, finding.label());
  }

  /**
   * One statement fills several tables one after the other, so the finding alone proves nothing.
   */
  static Form ofEdits(Finding finding) {
    return ofFinding(finding).withFlag(EDITS, true);
  }

  static Form ofColumn(TableName table, Column column) {
    return Form.EMPTY.with(TABLE, table).with(COLUMN, column);
  }

  static Form ofProperty(TableName table, Map.Entry<String, String> property) {
    return Form.EMPTY
        .with(TABLE, table)
        .with(PROPERTY, property.getKey())
        .with(VALUE, property.getValue());
  }

  public static boolean addsColumnTo(TableName table, Form receipt) {
    return receipt.has(COLUMN) && receipt.get(TABLE).equals(table.toString());
  }

  /** Takes the name of the script's line. */
  public static void require(String line, Form receipt, ScriptSession session) {
    if (!holds(receipt, session)) {
      throw Refusal.of(
          ErrorCode.MERGE_CONFLICT,
          "The script's line hive_merge."
              + line
              + " did not finish. Mend the cause of its error, and run the script again.");
    }
  }

  private static boolean holds(Form receipt, ScriptSession session) {
    WorkTables work = session.workTables();
    WorkTables.Contents contents = session.contents();
    if (receipt.has(TABLE)) {
      TableSchema table = session.catalog().find(TableName.parse(receipt.get(TABLE)));
      return table != null
          && (receipt.has(COLUMN)
              ? table.column(receipt.get(COLUMN)) != null
              : receipt.get(VALUE).equals(table.properties().get(receipt.get(PROPERTY))));
    }
    if (!receipt.has(FINDING)) {
      return !receipt.has(WORK_TABLE) || contents.exists(TableName.parse(receipt.get(WORK_TABLE)));
    }
    Findings findings = session.findings();
    return findings.all().contains(Findings.labelled(receipt.get(FINDING)))
        && (!receipt.has(EDITS)
            || (contents.rows(work.wanted()) == sum(WorkTables.WANTED, findings)
                && contents.rows(work.edits())
                    == sum(WorkTables.NARROW_EDITS, findings) + findings.keys(Count.FETCHED)));
  }

  private static long sum(List<EditKind> kinds, Findings findings) {
    return kinds.stream().mapToLong(findings::keys).sum();
  }
}
