package org.hivemerge.spark.acid.files;

import java.io.IOException;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.store.FileErrors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Notes the write ids that Spark took for a partitioned table and did not use, as files in a hidden
 * folder. Without its note, such a write looks like Hive's drop of a partition.
 */
public final class EmptyWrites {
  private static final Logger LOG = LoggerFactory.getLogger(EmptyWrites.class);
  private static final int MOST_NOTES = 1000;

  private final Path folder;
  private final Configuration conf;

  public EmptyWrites(HiveTable table, Configuration conf) {
    this.folder = new Path(table.location(), "_empty_writes");
    this.conf = conf;
  }

  /** A missing note only makes Spark refuse earlier versions, so a failure fails no statement. */
  public void add(long writeId) {
    try {
      FileSystem fs = folder.getFileSystem(conf);
      if (fs.exists(folder.getParent())) {
        fs.create(noteOf(writeId)).close();
        for (NavigableSet<Long> noted = list(); noted.size() > MOST_NOTES; ) {
          fs.delete(noteOf(noted.pollFirst()), false);
        }
      }
    } catch (IOException e) {
      LOG.warn("Could not note the empty write {} in {}: {}", writeId, folder, e.toString());
    }
  }

  public Set<Long> all() {
    try {
      return list();
    } catch (IOException e) {
      throw FileErrors.reading(folder, e);
    }
  }

  private NavigableSet<Long> list() throws IOException {
    return Lister.entriesIfAny(folder.getFileSystem(conf), folder).stream()
        .map(note -> note.getPath().getName())
        .filter(name -> name.matches("\\d{1,18}"))
        .map(Long::valueOf)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private Path noteOf(long writeId) {
    return new Path(folder, Long.toString(writeId));
  }
}
