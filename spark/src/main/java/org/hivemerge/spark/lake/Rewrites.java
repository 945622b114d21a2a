package org.hivemerge.spark.lake;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.hivemerge.core.record.Clutter;
import org.hivemerge.spark.lake.table.FileChange;
import org.hivemerge.spark.lake.table.LakeFile;
import org.hivemerge.spark.lake.table.LakeTable;
import org.hivemerge.spark.store.Compaction;

/** Writes files anew without their deleted rows. The table's rows stay as they are. */
final class Rewrites {
  private static final long SMALL_BYTES = 32 << 20;
  private static final long BYTES_PER_TASK = 128 << 20;

  private Rewrites() {}

  static Clutter clutterOf(List<LakeFile> files) {
    return new Clutter(files.size(), files.stream().mapToLong(file -> file.hiddenRows).sum(), 0);
  }

  /** A minor one joins each partition's small files. A major one also sheds all deleted rows. */
  static List<Compaction> compact(TableState state, boolean isMajor) {
    List<Compaction> done = new ArrayList<>();
    List<LakeFile> all = new ArrayList<>();
    state.files().stream()
        .collect(Collectors.groupingBy(file -> file.partition, TreeMap::new, Collectors.toList()))
        .forEach(
            (partition, files) -> {
              Predicate<LakeFile> isDue = file -> isMajor && file.hiddenRows > 0;
              List<LakeFile> chosen =
                  files.stream()
                      .filter(isDue.or(file -> file.bytes < SMALL_BYTES))
                      .collect(Collectors.toList());
              if (chosen.size() > 1 || chosen.stream().anyMatch(isDue)) {
                all.addAll(chosen);
                done.add(new Compaction(state.name, partition, clutterOf(files)));
              }
            });
    rewrite(state, all);
    done.forEach(compaction -> compaction.state = "succeeded");
    return done;
  }

  static void rewrite(TableState state, List<LakeFile> files) {
    if (files.isEmpty()) {
      return;
    }
    state.requireUsable(Collections.emptyList());
    long bytes = files.stream().mapToLong(file -> file.bytes).sum();
    FileChange change = state.table.change(state.name);
    try {
      change.copy(
          state
              .table
              .read(files)
              .drop(LakeTable.FILE, LakeTable.POSITION)
              .coalesce(Math.toIntExact(1 + bytes / BYTES_PER_TASK)));
      files.forEach(change::remove);
      change.commit(0);
    } finally {
      change.end();
    }
  }
}
