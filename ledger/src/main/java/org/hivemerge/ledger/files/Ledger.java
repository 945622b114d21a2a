package org.hivemerge.ledger.files;

import java.io.IOException;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.hash.Digest;
import org.hivemerge.core.ledger.StepField;
import org.hivemerge.core.ledger.StepRecord;
import org.hivemerge.core.ledger.StepRecords;
import org.hivemerge.core.ledger.StepState;
import org.hivemerge.core.text.Literals;
import org.jspecify.annotations.Nullable;

/**
 * A folder of immutable records: {@code runs/<shard>/<run>/<step>/<number>.orc}. Runs and steps are
 * named by their digests, so no text can lead out of the folder, and finding a step lists its own
 * folder alone. Only one writer can publish a number, which keeps two attempts at a step apart.
 */
public final class Ledger implements StepRecords {
  private static final int SHARD_DIGITS = 2;
  private static final Pattern SHARD = Pattern.compile("[0-9a-f]{2}");
  private static final Pattern DIGEST = Pattern.compile("[0-9a-f]{32}");
  private static final Pattern RECORD = Pattern.compile("[0-9]{1,18}\\.orc");

  private final Folders folders;
  private final Path root;
  private final Deadline deadline;

  /** Refuses a file system that does not answer, but tells nothing of the folder. */
  public Ledger(String folder, Configuration conf) {
    try {
      Path given = new Path(folder);
      if (!given.isUriPathAbsolute()) {
        throw new IllegalArgumentException("it is relative, and would differ from user to user");
      }
      deadline = new Deadline(given, conf);
      folders = deadline.awaitFirst(() -> Folders.reach(given, conf));
      root = folders.files().makeQualified(given);
    } catch (IOException | IllegalArgumentException e) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_LEDGER,
          Messages.quote(folder)
              + " cannot be a ledger: "
              + e.getMessage()
              + ". Name a folder, such as hdfs:///apps/ledger.");
    }
  }

  public Path root() {
    return root;
  }

  /** Creates the folder if need be, and tries a write in it. */
  @Override
  public void requireWritable() {
    request(
        "write",
        () -> {
          folders.files().mkdirs(root);
          Path probe = Folders.draftIn(root);
          folders.files().create(probe).close();
          return folders.files().delete(probe, false);
        });
  }

  @Override
  public StepRecord last(String run, String step) {
    StepRecord blank = StepRecord.blank(run, step);
    Path file = lastFile(folderOf(blank));
    return file == null ? blank : read(file, howToSettle(blank));
  }

  @Override
  public boolean publish(StepRecord record) {
    // Two requests, so that a draft which is finished after the deadline is never published.
    Path draft = request("write", () -> writeDraft(record));
    return request(
        "write",
        () -> {
          try {
            return folders.publish(draft, fileOf(record));
          } finally {
            folders.files().delete(draft, false);
          }
        });
  }

  @Override
  public List<StepRecord> stepsOf(String run) {
    return stepsIn(folderOf(run));
  }

  @Override
  public String howToSettle(StepRecord step) {
    return String.format(
        "To skip the step, run INSERT INTO merge_steps (run, step, state) VALUES (%s, %s, 'done'). To have it run again, write 'redo' for 'done'.",
        Literals.quoted(step.run()), Literals.quoted(step.step()));
  }

  /** Records an operator's decision, whatever came before it, be it a torn record. */
  public void mark(String run, String step, StepState state, String user, @Nullable String query) {
    StepRecord mark;
    do {
      mark =
          lastEvenIfTorn(run, step)
              .next(state, Instant.now())
              .with(StepField.DIGEST, null)
              .with(StepField.FINGERPRINT, null)
              .with(StepField.TRANSACTION_ID, null)
              .with(StepField.USER_NAME, user)
              .with(StepField.QUERY_ID, query);
    } while (!publish(mark));
  }

  /** Forgets a run. */
  public void prune(String run) {
    remove(folderOf(run));
  }

  /** Forgets the runs that have no record since then. The files' times tell, even of torn ones. */
  public void pruneBefore(Instant time) {
    for (Path shard : shards()) {
      for (Path run : runsIn(shard)) {
        if (lastChange(run) < time.toEpochMilli()) {
          remove(run);
        }
      }
    }
  }

  /** The folder of one run, which need not exist. */
  public Path folderOf(String run) {
    String digest = Digest.of(run);
    return new Path(new Path(runs(), digest.substring(0, SHARD_DIGITS)), digest);
  }

  /** At most 256 folders, over which the runs are spread. */
  public List<Path> shards() {
    return list(runs(), SHARD);
  }

  /** The folders of the runs in a shard. A run's own folder stands for itself. */
  public List<Path> runsIn(Path folder) {
    return SHARD.matcher(folder.getName()).matches()
        ? list(folder, DIGEST)
        : Collections.singletonList(folder);
  }

  /** The last record of each step in a run's folder. */
  public List<StepRecord> stepsIn(Path run) {
    String advice =
        "Rerun its script to learn the step's name, or delete " + run + " if that run is over.";
    return lastFiles(run).stream().map(file -> read(file, advice)).collect(Collectors.toList());
  }

  private Path writeDraft(StepRecord record) throws IOException {
    Path draft = Folders.draftIn(folderOf(record));
    folders.create(draft.getParent());
    try {
      RecordFile.write(folders.files(), draft, record);
      folders.share(draft);
      return draft;
    } catch (IOException e) {
      folders.files().delete(draft, false);
      throw e;
    }
  }

  private void remove(Path run) {
    request(
        "prune",
        () -> {
          folders.remove(run);
          return run;
        });
  }

  private long lastChange(Path run) {
    // A run whose first record is being written has only its folder to show.
    return lastFiles(run).stream().mapToLong(this::changed).max().orElseGet(() -> changed(run));
  }

  private long changed(Path path) {
    return request("prune", () -> folders.files().getFileStatus(path).getModificationTime());
  }

  private List<Path> lastFiles(Path run) {
    return list(run, DIGEST).stream()
        .map(this::lastFile)
        .filter(Objects::nonNull)
        .collect(Collectors.toList());
  }

  private StepRecord lastEvenIfTorn(String run, String step) {
    StepRecord blank = StepRecord.blank(run, step);
    Path file = lastFile(folderOf(blank));
    try {
      return file == null ? blank : readInPlace(file);
    } catch (IOException torn) {
      return blank.with(StepField.RECORD_NUMBER, numberOf(Objects.requireNonNull(file)));
    }
  }

  private StepRecord read(Path file, String advice) {
    try {
      return readInPlace(file);
    } catch (IOException e) {
      requireReadable(file);
      throw Refusal.of(
          ErrorCode.MERGE_BAD_LEDGER,
          "The record "
              + file
              + " cannot be read: "
              + reason(e)
              + ". Its step may or may not be done. "
              + advice);
    }
  }

  /** A record that is out of reach may well be whole, so nobody should settle or delete it. */
  private void requireReadable(Path file) {
    try {
      deadline.await(() -> folders.readThrough(file));
    } catch (IOException e) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_LEDGER,
          "The record "
              + file
              + " cannot be opened: "
              + reason(e)
              + ". Mend its permissions or its file system, and run again.");
    }
  }

  private StepRecord readInPlace(Path file) throws IOException {
    StepRecord record = deadline.await(() -> RecordFile.read(folders.files(), file));
    if (!fileOf(record).toUri().getPath().equals(file.toUri().getPath())) {
      throw new IOException("it belongs at " + fileOf(record));
    }
    return record;
  }

  private @Nullable Path lastFile(Path step) {
    return list(step, RECORD).stream().max(Comparator.comparingLong(Ledger::numberOf)).orElse(null);
  }

  private List<Path> list(Path folder, Pattern name) {
    return request("read", () -> folders.list(folder, name));
  }

  private <T> T request(String attempt, Deadline.Request<T> request) {
    try {
      return deadline.await(request);
    } catch (IOException e) {
      throw failure(attempt, e);
    }
  }

  private Path runs() {
    return new Path(root, "runs");
  }

  private Path folderOf(StepRecord record) {
    return new Path(folderOf(record.run()), Digest.of(record.step()));
  }

  private Path fileOf(StepRecord record) {
    return new Path(folderOf(record), record.number(StepField.RECORD_NUMBER) + ".orc");
  }

  private static long numberOf(Path file) {
    return Long.parseLong(file.getName().replace(".orc", ""));
  }

  private Refusal failure(String attempt, IOException cause) {
    return Refusal.of(
        ErrorCode.MERGE_BAD_LEDGER,
        "Cannot "
            + attempt
            + " the ledger "
            + root
            + ": "
            + reason(cause)
            + ". Mend the folder or its permissions, and run again.");
  }

  /** HDFS puts the name node's whole stack trace into its messages. */
  static String reason(Exception cause) {
    return String.valueOf(cause.getMessage()).split("\n", 2)[0];
  }
}
