package org.hivemerge.hive.sql;

import java.util.Collection;
import java.util.List;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.findings.Tally;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.timeline.Finding;

/**
 * Proves from the work tables that a phase's statements ran to their end. A client may go on after
 * an error, as Beeline does with --force, and empty findings would then pass for an unchanged
 * batch.
 */
public final class Receipts {
  /** What the work tables hold now. */
  public interface Contents {
    boolean exists(TableName table);

    long rows(TableName table);

    Findings findings();
  }

  private final WorkTables work;
  private final Contents contents;

  public Receipts(WorkTables work, Contents contents) {
    this.work = work;
    this.contents = contents;
  }

  /** The refusal for a statement that left no proof. */
  public static Refusal missing(Slot slot) {
    return new Refusal(
        ErrorCode.MERGE_CONFLICT,
        "The script's line hive_merge."
            + slot.label()
            + " did not finish. Mend the cause of its error, and run the script again.");
  }

  /** Takes the statements that the last phase handed out. */
  public void require(Collection<Slot> slots) {
    for (Slot slot : slots) {
      if (!ran(slot)) {
        throw missing(slot);
      }
    }
  }

  /**
   * One statement fills several tables one after the other, so the summary alone proves nothing.
   */
  private boolean ran(Slot slot) {
    switch (slot) {
      case COPY:
        return contents.exists(work.batch());
      case COPY_DIGESTS:
        return contents.exists(work.digests());
      case LIST_CHANGES:
        return contents.exists(work.changes());
      case CREATE_SUMMARY:
        return contents.exists(work.summary());
      case JUDGE:
        return found(Tally.JUDGED) && holds(work.wanted(), WorkTables.WANTED, 0) && editsAreWhole();
      case FIND_IDS:
        return found(Tally.STORED_ID);

      case FETCH:
      case FETCH_STORED:
        return found(Tally.FETCHED) && editsAreWhole();
      case RECHECK:
        return found(Tally.DOUBLED);
      case COUNT:
        return found(Tally.COUNTED);
      default:
        // A later statement fails without it, or the metastore has its proof.
        return true;
    }
  }

  private boolean found(Finding finding) {
    return contents.findings().has(finding);
  }

  private boolean editsAreWhole() {
    return holds(work.edits(), WorkTables.NARROW_EDITS, contents.findings().keys(Tally.FETCHED));
  }

  private boolean holds(TableName table, List<Finding> findings, long more) {
    return contents.rows(table)
        == findings.stream().mapToLong(contents.findings()::keys).sum() + more;
  }
}
