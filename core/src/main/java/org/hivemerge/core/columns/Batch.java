package org.hivemerge.core.columns;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableSchema;
import org.jspecify.annotations.Nullable;

/** A source that fits its target, with the casts that give its rows the target's types. */
public final class Batch {
  private final TableSchema source;
  private final Target target;
  private final List<Cast> casts;
  private final @Nullable Sequence sequence;

  /** Takes the source columns that options name, which the target need not have. */
  public Batch(MergeOptions options, TableSchema source, Target target, Set<String> named) {
    this.source = source;
    this.target = target;
    sequence = options.mode().hasSequence() ? new Sequence(options, source, target) : null;
    casts = Pairing.pair(source, target, options, named);
  }

  public TableSchema source() {
    return source;
  }

  /** Only for a mode that has one. */
  public Sequence sequence() {
    return Objects.requireNonNull(sequence);
  }

  /** One for each of the target's values that the source has. */
  public List<Cast> casts() {
    return Collections.unmodifiableList(casts);
  }

  /** The casts that must lose nothing in a row that holds values. */
  public List<Cast> castsOfValues() {
    List<Cast> all = new ArrayList<>(casts);
    if (sequence != null) {
      all.addAll(sequence.casts());
    }
    return all;
  }

  /** The same for a row that deletes its key, whose other columns may hold anything. */
  public List<Cast> castsOfDelete() {
    List<Cast> needed = castsOfValues();
    needed.removeIf(
        cast -> casts.contains(cast) && !target.key().columns().contains(cast.target()));
    return needed;
  }

  /**
   * The ignored columns that the source lacks. A new row gets their default, and a changed one
   * keeps them.
   */
  public List<Column> lacking() {
    List<Column> lacking = target.values();
    lacking.removeIf(column -> source.column(column.name()) != null);
    return lacking;
  }

  /** A type 1 update is a delete and an insert, which must carry the lacking columns over. */
  public boolean carriesStoredValues() {
    return !target.mode().keepsHistory() && !lacking().isEmpty();
  }
}
