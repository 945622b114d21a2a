package org.hivemerge.spark.acid.read;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.apache.hadoop.conf.Configuration;
import org.apache.orc.ColumnStatistics;
import org.apache.orc.IntegerColumnStatistics;
import org.apache.orc.Reader;
import org.apache.orc.StripeInformation;
import org.apache.orc.StripeStatistics;
import org.hivemerge.core.acid.DeletedRows;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.spark.acid.files.DataFile;
import org.hivemerge.spark.acid.orc.DeleteEvents;
import org.hivemerge.spark.acid.orc.Events;
import org.hivemerge.spark.acid.read.Split.Slice;
import org.hivemerge.spark.store.FileErrors;

/** Loads the deletes that can concern a slice's stripes, and no others. It serves one task. */
final class Deletes {
  private final Configuration conf;

  /**
   * For each file that has been read, the writes whose rows it deletes. Without them, a task would
   * open each file of deletes once for each earlier delta.
   */
  private final Map<String, NavigableSet<Long>> concernedWrites = new HashMap<>();

  Deletes(Configuration conf) {
    this.conf = conf;
  }

  DeletedRows load(Slice slice, Reader rows, CommittedIds writes) throws IOException {
    DeletedRows deleted = new DeletedRows();
    if (slice.deletes.isEmpty()) {
      return deleted;
    }
    Bounds bounds = Bounds.of(slice, rows);
    for (DataFile file : slice.deletes) {
      if (mayConcern(file, bounds)) {
        add(file, bounds, writes, deleted);
      }
    }
    return deleted;
  }

  private boolean mayConcern(DataFile file, Bounds bounds) {
    long lowest = bounds.lowest[Events.ORIGINAL_WRITE];
    NavigableSet<Long> known = concernedWrites.get(file.uri);
    if (known == null) {
      return file.lastWrite >= lowest;
    }
    Long next = known.ceiling(lowest);
    return next != null && bounds.hold(Events.ORIGINAL_WRITE, next);
  }

  private void add(DataFile file, Bounds bounds, CommittedIds writes, DeletedRows deleted) {
    boolean checksWrites = file.needsRowCheck || !writes.isCommitted(file.lastWrite);
    NavigableSet<Long> concerned = new TreeSet<>();
    long previous = -1;
    try (DeleteEvents deletes = new DeleteEvents(file.open(conf))) {
      while (deletes.next()) {
        long write = deletes.get(Events.ORIGINAL_WRITE);
        long bucketProperty = deletes.get(Events.BUCKET_PROPERTY);
        long row = deletes.get(Events.ROW_NUMBER);
        if (write != previous) {
          concerned.add(write);
          previous = write;
        }
        if (bounds.hold(Events.ORIGINAL_WRITE, write)
            && bounds.hold(Events.BUCKET_PROPERTY, bucketProperty)
            && bounds.hold(Events.ROW_NUMBER, row)
            && (!checksWrites || writes.isCommitted(deletes.get(Events.CURRENT_WRITE)))) {
          deleted.add(write, (int) bucketProperty, row);
        }
      }
    } catch (IOException e) {
      throw FileErrors.reading(file.uri, e);
    }
    concernedWrites.put(file.uri, concerned);
  }

  /** The lowest and the highest value that each part of a slice's row ids can have. */
  private static final class Bounds {
    final long[] lowest = {0, Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE};
    private final long[] highest = {0, -1, -1, -1};

    static Bounds of(Slice slice, Reader rows) throws IOException {
      Bounds bounds = new Bounds();
      boolean holdsEvents = Events.areIn(rows.getSchema());
      List<StripeInformation> stripes = rows.getStripes();
      List<StripeStatistics> statistics = holdsEvents ? rows.getStripeStatistics() : null;
      long firstRow = slice.file.firstRowNumber;
      for (int i = 0; i < stripes.size(); i++) {
        StripeInformation stripe = stripes.get(i);
        long offset = stripe.getOffset() - slice.start;
        if (offset >= 0 && offset < slice.length) {
          if (statistics == null) {
            bounds.widen(Events.ORIGINAL_WRITE, slice.file.lastWrite, slice.file.lastWrite);
            bounds.widen(Events.BUCKET_PROPERTY, 0, Long.MAX_VALUE);
            bounds.widen(Events.ROW_NUMBER, firstRow, firstRow + stripe.getNumberOfRows() - 1);
          } else {
            bounds.widen(
                statistics.size() == stripes.size()
                    ? statistics.get(i).getColumnStatistics()
                    : new ColumnStatistics[0]);
          }
        }
        firstRow += stripe.getNumberOfRows();
      }
      return bounds;
    }

    boolean hold(int column, long value) {
      return value >= lowest[column] && value <= highest[column];
    }

    private void widen(ColumnStatistics[] stripe) {
      for (int column = Events.ORIGINAL_WRITE; column <= Events.ROW_NUMBER; column++) {
        ColumnStatistics known = column + 1 < stripe.length ? stripe[column + 1] : null;
        if (known instanceof IntegerColumnStatistics && known.getNumberOfValues() > 0) {
          IntegerColumnStatistics numbers = (IntegerColumnStatistics) known;
          widen(column, numbers.getMinimum(), numbers.getMaximum());
        } else {
          widen(column, 0, Long.MAX_VALUE);
        }
      }
    }

    private void widen(int column, long low, long high) {
      lowest[column] = Math.min(lowest[column], low);
      highest[column] = Math.max(highest[column], high);
    }
  }
}
