package org.hivemerge.spark.acid.read;

import java.io.IOException;
import java.util.List;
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

/** Loads the deletes that can concern a slice's stripes, and no others. */
final class Deletes {
  private final long[] lowest = {0, Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE};
  private final long[] highest = {0, -1, -1, -1};

  private Deletes() {}

  static DeletedRows load(Slice slice, Reader rows, CommittedIds writes, Configuration conf)
      throws IOException {
    DeletedRows deleted = new DeletedRows();
    if (slice.deletes.isEmpty()) {
      return deleted;
    }
    Deletes bounds = boundsOf(slice, rows);
    for (DataFile file : slice.deletes) {
      if (file.lastWrite >= bounds.lowest[Events.ORIGINAL_WRITE]) {
        bounds.add(file, writes, conf, deleted);
      }
    }
    return deleted;
  }

  private static Deletes boundsOf(Slice slice, Reader rows) throws IOException {
    Deletes bounds = new Deletes();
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

  private void add(DataFile file, CommittedIds writes, Configuration conf, DeletedRows deleted) {
    boolean checksWrites = file.needsRowCheck || !writes.isCommitted(file.lastWrite);
    try (DeleteEvents deletes = new DeleteEvents(file.open(conf))) {
      while (deletes.next()) {
        long write = deletes.get(Events.ORIGINAL_WRITE);
        long bucketProperty = deletes.get(Events.BUCKET_PROPERTY);
        long row = deletes.get(Events.ROW_NUMBER);
        if (isWithin(Events.ORIGINAL_WRITE, write)
            && isWithin(Events.BUCKET_PROPERTY, bucketProperty)
            && isWithin(Events.ROW_NUMBER, row)
            && (!checksWrites || writes.isCommitted(deletes.get(Events.CURRENT_WRITE)))) {
          deleted.add(write, (int) bucketProperty, row);
        }
      }
    } catch (IOException e) {
      throw FileErrors.reading(file.uri, e);
    }
  }

  private boolean isWithin(int column, long value) {
    return value >= lowest[column] && value <= highest[column];
  }
}
