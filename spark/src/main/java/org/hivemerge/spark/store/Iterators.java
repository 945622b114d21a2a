package org.hivemerge.spark.store;

import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Iterators that make each element only when it is asked for. */
public final class Iterators {
  private Iterators() {}

  /** Ends at the first null. */
  public static <T> Iterator<T> from(Supplier<@Nullable T> elements) {
    return new Iterator<T>() {
      private @Nullable T next;
      private boolean hasEnded;

      @Override
      public boolean hasNext() {
        if (next == null && !hasEnded) {
          next = elements.get();
          hasEnded = next == null;
        }
        return !hasEnded;
      }

      @Override
      public T next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        T element = Objects.requireNonNull(next);
        next = null;
        return element;
      }
    };
  }

  /** Leaves out the elements that give null. */
  public static <A, B> Iterator<B> map(Iterator<A> elements, Function<A, @Nullable B> convert) {
    return from(
        () -> {
          B converted = null;
          while (converted == null && elements.hasNext()) {
            converted = convert.apply(elements.next());
          }
          return converted;
        });
  }

  /** The same for the rows of a cursor. */
  public static <T> Iterator<T> map(RowCursor rows, Function<RowCursor, @Nullable T> convert) {
    return map(Iterators.<RowCursor>from(() -> rows.next() ? rows : null), convert);
  }
}
