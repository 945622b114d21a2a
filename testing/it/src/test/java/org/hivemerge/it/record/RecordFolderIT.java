package org.hivemerge.it.record;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.conf.Configuration;
import org.hivemerge.core.record.CompactionStates;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.ledger.files.RecordFolder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecordFolderIT {
  @TempDir Path table;

  @Test
  void aChangeRunsAgainOnWhatOthersHavePublishedMeanwhile() {
    RecordFolder folder = in(table);
    folder.update(text -> text + "a");
    AtomicBoolean isFirstTry = new AtomicBoolean(true);
    folder.update(
        text -> {
          if (isFirstTry.getAndSet(false)) {
            // The second of these frees the number that the outer change is about to take.
            folder.update(other -> other + "b");
            folder.update(other -> other + "c");
          }
          return text + "d";
        });
    assertThat(folder.read()).isEqualTo("abcd");
    assertThat(table.resolve("_hive_merge").toFile().list()).containsExactly("_record_4");
    assertThat(folder.lacksFiles()).isTrue();
  }

  @Test
  void theFolderOfADroppedTableDoesNotComeBack() {
    in(table.resolve("gone")).update(text -> "a");
    assertThat(table).isEmptyDirectory();
  }

  private static RecordFolder in(Path table) {
    return new RecordFolder(new org.apache.hadoop.fs.Path(table.toUri()), new Configuration()) {
      @Override
      protected CompactionStates compactionStates() {
        return new CompactionStates(TableName.UNNAMED);
      }

      @Override
      public List<String> partitions() {
        return List.of();
      }

      @Override
      protected List<org.apache.hadoop.fs.Path> partitionFolders() {
        return List.of();
      }

      @Override
      public boolean countsAlterAsWrite() {
        return true;
      }

      @Override
      public void setProperties(Map<String, String> properties) {}

      @Override
      public String user() {
        return "ann";
      }
    };
  }
}
