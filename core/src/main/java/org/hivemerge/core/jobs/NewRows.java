package org.hivemerge.core.jobs;

import java.io.Serializable;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.hivemerge.core.columns.Carried;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.findings.EditKind;
import org.hivemerge.core.rules.RowEdit;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.values.PlainCasts;
import org.jspecify.annotations.Nullable;

/** Says where each value of a row that a {@link RowEdit} leaves in the target comes from. */
public final class NewRows implements Serializable {
  private static final long serialVersionUID = 1L;

  /** The places that a value can come from. */
  public enum Origin {
    SOURCE,
    STORED,
    /** The edit's cells. */
    CELL,
    /** The edit's key, if no source row is read. */
    KEY,
    /** The column's default, or NULL. */
    DEFAULT,
    /** The hash of the row's other values. */
    NEW_HASH,
    // The edit has these, and filled gives them.
    HASH,
    ID,
    START,
    END,
    FLAG,
    STAMP
  }

  private final Target target;
  private final Carried carried;
  private final Set<Column> lacking;
  private final Map<Column, String> stamps;
  private final Map<Column, @Nullable Object> plainStamps = new HashMap<>();

  /** Takes the run's token, if it has one, and refuses one that its column cannot hold. */
  public NewRows(Pass pass, @Nullable String token) {
    target = pass.target;
    carried = pass.stored.carried;
    lacking = new HashSet<>(pass.lacking());
    stamps = target.stamps().values(pass.options.start(), token);
    stamps.forEach(
        (column, text) -> plainStamps.put(column, PlainCasts.apply(text, column.type())));
  }

  /** Takes an edit's kind, and its {@link RowEdit#keepsStored}. */
  public Origin originOf(Column column, EditKind kind, boolean keepsStored) {
    if (column.equals(target.hash())) {
      return originOfHash(kind);
    }
    Origin filled = target.isBookkeeping(column) ? originOfBookkeeping(column) : null;
    if (kind == EditKind.MEND) {
      return Origin.STORED;
    }
    if (kind == EditKind.END) {
      return filled == null || filled == Origin.ID || filled == Origin.START
          ? Origin.STORED
          : filled;
    }
    if (filled != null) {
      return filled;
    }
    if (carried.holds(column)) {
      return Origin.CELL;
    }
    if (lacking.contains(column)) {
      return keepsStored ? Origin.STORED : Origin.DEFAULT;
    }
    if (kind == EditKind.COPY) {
      return Origin.STORED;
    }
    return carried.isWhole() ? Origin.KEY : Origin.SOURCE;
  }

  /** The plain value of a column whose origin is {@link Origin#HASH} or a later one. */
  public @Nullable Object filled(Column column, Origin origin, RowEdit<?> edit) {
    switch (origin) {
      case START:
        return edit.from;
      case END:
        return edit.to;
      case FLAG:
        return target.history().flag(edit.isOpen);
      case STAMP:
        return plainStamps.get(column);
      default:
        Long number = origin == Origin.ID ? edit.id : edit.hash;
        return number == null ? null : BigDecimal.valueOf(number);
    }
  }

  /** Each audit column's value, as a text that casts to its type. */
  public Map<Column, String> stamps() {
    return Collections.unmodifiableMap(stamps);
  }

  private Origin originOfHash(EditKind kind) {
    if (kind == EditKind.END) {
      return target.distrustsHashes() ? Origin.NEW_HASH : Origin.STORED;
    }
    return kind == EditKind.MEND || carried.isWhole() ? Origin.NEW_HASH : Origin.HASH;
  }

  private Origin originOfBookkeeping(Column column) {
    if (stamps.containsKey(column)) {
      return Origin.STAMP;
    }
    if (column.equals(target.versionId())) {
      return Origin.ID;
    }
    if (column.equals(target.history().validTo())) {
      return Origin.END;
    }
    return target.history().current().filter(column::equals).isPresent()
        ? Origin.FLAG
        : Origin.START;
  }
}
