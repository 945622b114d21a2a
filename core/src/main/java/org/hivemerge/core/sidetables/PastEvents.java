package org.hivemerge.core.sidetables;

import org.hivemerge.core.columns.Sequence;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.options.AsOf;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.TableName;

/** The {@link EventMemory} of a type 2 table as a rollback sees it, which knows no source. */
public final class PastEvents {
  private final SideTable side;
  private final boolean exist;

  public PastEvents(Catalog catalog, Target target) {
    side = EventMemory.of(catalog, target.table());
    exist = new SideTableNames(catalog, target.table()).memory() != null;
    if (!exist) {
      return;
    }
    side.requireKey(target.key(), "Use the key of the merges.");
    String signature = side.property(EventMemory.SEQUENCE);
    if (!signature.startsWith(Sequence.signatureStart(true, target))) {
      throw new Refusal(
          ErrorCode.MERGE_BAD_OPTION,
          String.format(
              "%s holds events of %s, which does not fit these options. Give the options of the merges.",
              name(), signature));
    }
  }

  public TableName name() {
    return side.name();
  }

  public boolean exist() {
    return exist;
  }

  /** Refuses to forget a time whose events no merge would take again. A log position is no time. */
  public void requireReloadable(AsOf since) {
    String oldest = exist ? side.property(EventMemory.OLDEST_EVENT) : "";
    if (!oldest.isEmpty()
        && !side.property(EventMemory.SEQUENCE).endsWith(Sequence.DATED_APART)
        && since.isBefore(AsOf.parse(Option.OLDEST_EVENT, oldest))) {
      throw Option.SINCE.refuse(
          String.format(
              "lies before %s, and merges refuse earlier events, so those could not be loaded again. Choose a later time, or drop %s first.",
              oldest, name()));
    }
  }
}
