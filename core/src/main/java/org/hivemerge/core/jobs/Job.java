package org.hivemerge.core.jobs;

import java.util.Collections;
import java.util.List;
import java.util.function.LongConsumer;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.findings.Count;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.sidetables.Definition;
import org.hivemerge.core.sidetables.ReservedIds;

/**
 * The steps of one job, in the order that all engines follow. An engine calls announce and open,
 * runs the phases, and calls finish. Each call may be on a new object, because all state is in the
 * {@link Session}.
 */
public abstract class Job {
  protected final Session session;
  protected final Pipeline pipeline;

  protected Job(Session session, Pipeline pipeline) {
    this.session = session;
    this.pipeline = pipeline;
  }

  /** Comes before anything can be refused. */
  public void announce() {}

  /** The tables to lock, which start with the target. There are none if the job only reads. */
  public List<TableName> written() {
    return Collections.emptyList();
  }

  /** Comes before any row is read. */
  public void open() {}

  public abstract List<Phase> phases();

  /** It is known once the last phase has been entered. */
  public abstract Result result();

  /** Comes after the last phase's work. */
  public void finish() {}

  /** Records a refusal, and returns the one to throw. */
  public Refusal refused(Refusal refusal) {
    return refusal;
  }

  protected final Findings findings() {
    return session.findings();
  }

  final void createIfMissing(boolean exists, Definition table) {
    if (!exists) {
      pipeline.create(table);
    }
  }

  /**
   * Notes the highest version id, so that none is given twice. Returns false if it is noted
   * already.
   */
  final boolean reserve(ReservedIds ids, LongConsumer write) {
    long highest = ReservedIds.highestAfter(findings());
    if (highest <= findings().keys(Count.RESERVED_ID)) {
      return false;
    }
    createIfMissing(ids.exists(), ids.definition());
    write.accept(highest);
    return true;
  }

  final boolean reserve(ReservedIds ids, Pass pass) {
    return reserve(ids, highest -> pipeline.reserveIds(pass, ids.name(), highest));
  }
}
