package org.hivemerge.ledger.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.AbstractMap.SimpleImmutableEntry;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;

/**
 * A small text in a hidden folder within a table's own. So it is renamed and dropped with the
 * table, and whoever may write the rows can write it without a job. Each change is a new file with
 * the next number, which only one writer can publish.
 */
public final class NumberedFile {
  private static final int BUFFER_BYTES = 4096;

  private final Path folder;
  private final String prefix;
  private final Configuration conf;

  /** Takes the start of its files' names. */
  public NumberedFile(Path folder, String prefix, Configuration conf) {
    this.folder = folder;
    this.prefix = prefix;
    this.conf = conf;
  }

  /** The one that holds the table's record. */
  public NumberedFile(Path folder, Configuration conf) {
    this(folder, "_record_", conf);
  }

  /** Returns the empty text if there is none. */
  public String read() {
    try {
      return newest(folders()).getValue();
    } catch (IOException e) {
      throw failure("read", e);
    }
  }

  /** The change runs again if another writer came between. */
  public void update(UnaryOperator<String> change) {
    try {
      Folders folders = folders();
      // The folder of a table that was dropped meanwhile must not come back.
      while (folders.files().exists(folder.getParent())) {
        Map.Entry<Long, String> last = newest(folders);
        if (publish(folders, last.getKey() + 1, change.apply(last.getValue()))) {
          return;
        }
      }
    } catch (IOException e) {
      throw failure("write", e);
    }
  }

  @Override
  public String toString() {
    return folder.toString();
  }

  Folders folders() throws IOException {
    return new Folders(folder.getFileSystem(conf));
  }

  /** The number and the text, which are 0 and empty if there is no file. */
  private Map.Entry<Long, String> newest(Folders folders) throws IOException {
    NavigableSet<Long> numbers = numbers(folders);
    if (numbers.isEmpty()) {
      return new SimpleImmutableEntry<>(0L, "");
    }
    try (InputStream in = folders.files().open(fileOf(numbers.last()))) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      org.apache.hadoop.io.IOUtils.copyBytes(in, bytes, BUFFER_BYTES, false);
      return new SimpleImmutableEntry<>(numbers.last(), bytes.toString(UTF_8.name()));
    } catch (IOException e) {
      // Another writer may have replaced it since the listing.
      if (numbers(folders).contains(numbers.last())) {
        throw e;
      }
      return newest(folders);
    }
  }

  private boolean publish(Folders folders, long number, String text) throws IOException {
    Path draft = Folders.draftIn(folder);
    folders.create(folder);
    if (number == 1) {
      FolderOwners.of(folders.files(), folder.getParent()).admitTo(folder);
    }
    try {
      try (OutputStream out = folders.files().create(draft)) {
        out.write(text.getBytes(UTF_8));
      }
      folders.share(draft);
      if (!folders.publish(draft, fileOf(number))) {
        return false;
      }
    } finally {
      folders.files().delete(draft, false);
    }
    NavigableSet<Long> numbers = numbers(folders);
    for (long old : numbers.headSet(number)) {
      folders.files().delete(fileOf(old), false);
    }
    // The number may have been free only because later writers had deleted its file.
    return numbers.higher(number) == null;
  }

  private NavigableSet<Long> numbers(Folders folders) throws IOException {
    return folders.list(folder, Pattern.compile(Pattern.quote(prefix) + "\\d{1,18}")).stream()
        .map(file -> Long.valueOf(file.getName().substring(prefix.length())))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private Path fileOf(long number) {
    return new Path(folder, prefix + number);
  }

  Refusal failure(String attempt, IOException cause) {
    return Refusal.of(
        ErrorCode.MERGE_FILE_ERROR,
        String.format(
            "Cannot %s the table's record in %s: %s. Mend the folder or its permissions, and run again.",
            attempt, folder, Ledger.reason(cause)),
        cause);
  }
}
