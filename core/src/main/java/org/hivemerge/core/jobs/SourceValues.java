package org.hivemerge.core.jobs;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.hivemerge.core.columns.Batch;
import org.hivemerge.core.columns.Cast;
import org.hivemerge.core.columns.History;
import org.hivemerge.core.columns.Sequence;
import org.hivemerge.core.rules.Extracts;
import org.hivemerge.core.rules.NarrowRow;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.StoredTimes;
import org.hivemerge.core.timeline.SequenceOrder;
import org.hivemerge.core.values.Losses;
import org.hivemerge.core.values.PlainCasts;
import org.hivemerge.core.values.PlainValues;
import org.jspecify.annotations.Nullable;

/** Casts a source row's {@link PlainValues}, notes what the casts lose, and orders the row. */
public final class SourceValues {
  private final StoredTimes storedTimes;
  private final boolean printsScale;
  private final List<String> losses = new ArrayList<>();

  /**
   * @param printsScale true if the tables' Hive prints the DECIMAL 1.50 as such, and not as 1.5
   */
  public SourceValues(StoredTimes storedTimes, boolean printsScale) {
    this.storedTimes = storedTimes;
    this.printsScale = printsScale;
  }

  public void startRow() {
    losses.clear();
  }

  /** Null if the row has lost nothing. */
  public @Nullable String loss() {
    return losses.isEmpty() ? null : Losses.join(losses);
  }

  /** Takes a value that is not nested. */
  public @Nullable Object cast(Cast cast, @Nullable Object value) {
    if (value == null) {
      return null;
    }
    ColumnType to = cast.target().type();
    Object original = cast.prints() ? print(value) : value;
    Object result = cast.converts() ? PlainCasts.apply(original, to) : original;
    Object kept = cast.losesEmptyText() && "".equals(result) ? null : result;
    if (cast.canLose() && Losses.isSpoiltByCast(original, kept, to.isPadded())) {
      lose(Losses.ofValue(cast.label(), original));
    } else {
      store(cast, result);
    }
    return result;
  }

  /** Takes a value that needs no cast, or a part of one. */
  public void store(Cast cast, @Nullable Object value) {
    if (!storedTimes.keeps(value)) {
      lose(Losses.ofValue(cast.label(), value));
    }
  }

  /** Gives a row its order and its time, from the values of the casts' source columns. */
  public void order(NarrowRow<?> row, Batch batch, Function<Cast, @Nullable Object> valueOf) {
    if (!batch.isOrdered()) {
      row.order = Extracts.SINGLE;
      return;
    }
    Sequence sequence = batch.sequence();
    List<@Nullable Object> values = new ArrayList<>();
    sequence.casts().forEach(cast -> values.add(cast(cast, valueOf.apply(cast))));
    Cast dating = sequence.dating().orElse(null);
    Object time = dating == null ? values.get(0) : cast(dating, valueOf.apply(dating));
    if (time == null) {
      return;
    }
    row.order = SequenceOrder.of(values);
    if (batch.target().mode().keepsHistory()) {
      History history = batch.target().history();
      Object start = Objects.requireNonNull(PlainCasts.apply(time, batch.target().timeType()));
      row.time = start;
      if (history.openEnd().filter(end -> end.isReachedBy(start)).isPresent()) {
        losses.clear();
        lose(history.lossPastOpenEnd());
      }
    }
  }

  private String print(Object value) {
    return PlainCasts.print(
        value instanceof BigDecimal && !printsScale
            ? ((BigDecimal) value).stripTrailingZeros()
            : value);
  }

  /** A column of the sequence may be one of the target's too. */
  private void lose(String loss) {
    if (!losses.contains(loss)) {
      losses.add(loss);
    }
  }
}
