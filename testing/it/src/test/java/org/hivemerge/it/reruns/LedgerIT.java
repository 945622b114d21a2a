package org.hivemerge.it.reruns;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.security.PrivilegedExceptionAction;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.security.UserGroupInformation;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.hivemerge.core.hash.Digest;
import org.hivemerge.core.ledger.StepField;
import org.hivemerge.core.ledger.StepRecord;
import org.hivemerge.core.ledger.StepState;
import org.hivemerge.it.Hdfs;
import org.hivemerge.it.Paused;
import org.hivemerge.ledger.files.Ledger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The ledger by itself, on local files and on HDFS. */
class LedgerIT {
  enum Storage {
    LOCAL,
    HDFS
  }

  @TempDir java.nio.file.Path temporary;
  private FileSystem files;
  private Path parent;
  private Ledger ledger;

  @ParameterizedTest
  @EnumSource
  @Tag("exhaustive")
  void ofConcurrentWritersExactlyOnePublishesEachRecord(Storage storage) throws Exception {
    open(storage);
    int writers = 8;
    int rounds = 10;
    CyclicBarrier start = new CyclicBarrier(writers);
    List<Future<List<StepRecord>>> results = new ArrayList<>();
    for (int i = 0; i < writers; i++) {
      String user = "writer " + i;
      results.add(
          Paused.inBackground(
              () -> {
                List<StepRecord> won = new ArrayList<>();
                for (int round = 0; round < rounds; round++) {
                  StepRecord record =
                      done("night", "step " + round).with(StepField.USER_NAME, user);
                  start.await();
                  if (ledger.publish(record)) {
                    won.add(record);
                  }
                  assertThat(ledger.last("night", record.step()).is(StepState.DONE)).isTrue();
                }
                ledger.mark("marks", "all", StepState.REDO, user, null);
                return won;
              }));
    }
    List<StepRecord> winners = new ArrayList<>();
    for (Future<List<StepRecord>> result : results) {
      winners.addAll(Paused.result(result));
    }

    assertThat(ledger.stepsIn(ledger.folderOf("night")))
        .hasSize(rounds)
        .containsExactlyInAnyOrderElementsOf(winners);
    assertThat(ledger.last("marks", "all").number(StepField.RECORD_NUMBER)).isEqualTo(writers);
    assertThat(allFiles()).hasSize(rounds + writers);
  }

  @Test
  void theRemedyForAStepQuotesItsNames() throws Exception {
    open(Storage.LOCAL);

    assertThat(ledger.howToSettle(StepRecord.blank("it's night", "load")))
        .contains("VALUES ('it\\'s night', 'load', 'done')");
  }

  @ParameterizedTest
  @EnumSource
  void tokensAndNamesStayText(Storage storage) throws Exception {
    open(storage);
    List<String> texts =
        List.of(
            "..",
            "../../out",
            "/root",
            "a:b",
            "*",
            "{a,b}",
            "A",
            "a",
            "%41",
            "x&state=done",
            "línea\n😀",
            "x".repeat(5000));

    for (String text : texts) {
      assertThat(ledger.last(text, text).is(StepState.DONE)).isFalse();
      assertThat(ledger.publish(done(text, text))).isTrue();
      assertThat(ledger.last(text, text)).isEqualTo(done(text, text));
    }

    assertThat(allFiles())
        .hasSameSizeAs(texts)
        .allMatch(file -> file.toString().matches(".*/ledger/runs/\\w{2}/\\w{32}/\\w{32}/1\\.orc"));
  }

  @ParameterizedTest
  @EnumSource
  @Tag("exhaustive")
  void aDamagedRecordIsNamedAndNeverMisread(Storage storage) throws Exception {
    open(storage);
    StepRecord record = done("night", "load");
    ledger.publish(record);
    Path file = allFiles().get(0);
    byte[] whole;
    try (FSDataInputStream in = files.open(file)) {
      whole = in.readAllBytes();
    }

    for (int length : new int[] {0, 3, whole.length / 2, whole.length - 1}) {
      overwrite(file, Arrays.copyOf(whole, length));
      assertThatThrownBy(() -> ledger.last("night", "load"))
          .hasMessageContainingAll("MERGE_BAD_LEDGER", file.toString());
    }
    overwrite(
        file,
        new String(whole, java.nio.charset.StandardCharsets.ISO_8859_1)
            .replace("done", "redo")
            .getBytes(java.nio.charset.StandardCharsets.ISO_8859_1));
    assertThatThrownBy(() -> ledger.last("night", "load")).hasMessageContaining("checksum");
    overwrite(new Path(ledger.folderOf("night"), Digest.of("other") + "/1.orc"), whole);
    assertThatThrownBy(() -> ledger.last("night", "other")).hasMessageContaining("it belongs at");
  }

  @ParameterizedTest
  @EnumSource
  void prunesWholeRunsByTheirLatestRecord(Storage storage) throws Exception {
    open(storage);
    Instant cutOff = Instant.now().minusSeconds(60);
    ledger.publish(done("old", "first"));
    ledger.publish(done("resumed", "first"));
    for (Path file : allFiles()) {
      files.setTimes(file, cutOff.minusSeconds(60).toEpochMilli(), -1);
    }
    ledger.publish(done("resumed", "second"));

    ledger.pruneBefore(cutOff);

    assertThat(ledger.stepsIn(ledger.folderOf("resumed"))).hasSize(2);
    assertThat(allFiles()).hasSize(2);
  }

  @Test
  @Tag("exhaustive")
  void usersShareALedgerAsFarAsItsFolderAllows() throws Exception {
    open(Storage.HDFS);
    ledger.requireWritable();
    Ledger ann = openAs("ann");
    assertThatThrownBy(ann::requireWritable)
        .hasMessageContainingAll("MERGE_BAD_LEDGER", "Permission denied")
        .hasMessageNotContaining("\\n");

    files.setPermission(ledger.root(), new FsPermission("777"));
    ann.publish(done("night", "load"));
    openAs("bob").mark("night", "load", StepState.REDO, "bob", null);

    assertThat(ann.last("night", "load").is(StepState.REDO)).isTrue();
  }

  @ParameterizedTest
  @EnumSource
  void recordsTakeTheirFoldersPermissionsWhateverTheUmask(Storage storage) throws Exception {
    open(storage);
    ledger.requireWritable();
    files.setPermission(ledger.root(), new FsPermission("770"));

    ledger.publish(done("night", "load"));

    assertThat(files.getFileStatus(allFiles().get(0)).getPermission()).hasToString("rw-rw----");
  }

  @Test
  void aRecordThatMayNotBeReadIsNotTakenForATornOne() throws Exception {
    open(Storage.HDFS);
    ledger.publish(done("night", "load"));
    Path file = allFiles().get(0);
    files.setPermission(file, new FsPermission("600"));
    Ledger bob = openAs("bob");

    for (ThrowingCallable read :
        List.<ThrowingCallable>of(
            () -> bob.last("night", "load"), () -> bob.stepsIn(bob.folderOf("night")))) {
      assertThatThrownBy(read)
          .hasMessageContainingAll("MERGE_BAD_LEDGER", file.toString(), "permissions")
          .hasMessageNotContainingAny("INSERT", "delete", "\\n");
    }
  }

  @Test
  void refusesAFolderThatIsNotTheSameForEveryone() {
    for (String folder : List.of("relative/ledger", "nosuchscheme://x/ledger", "")) {
      assertThatThrownBy(() -> new Ledger(folder, new Configuration()))
          .hasMessageStartingWith("MERGE_BAD_LEDGER");
    }
  }

  private void open(Storage storage) throws IOException {
    files =
        storage == Storage.HDFS ? Hdfs.shared() : FileSystem.getLocal(new Configuration()).getRaw();
    parent = files.makeQualified(new Path(temporary.toString()));
    ledger = new Ledger(parent + "/ledger", files.getConf());
  }

  private Ledger openAs(String user) throws Exception {
    PrivilegedExceptionAction<Ledger> open =
        () -> new Ledger(ledger.root().toString(), files.getConf());
    return UserGroupInformation.createUserForTesting(user, new String[] {"etl"}).doAs(open);
  }

  private static StepRecord done(String run, String step) {
    return StepRecord.blank(run, step).next(StepState.DONE, Instant.EPOCH);
  }

  private void overwrite(Path file, byte[] content) throws IOException {
    try (FSDataOutputStream out = files.create(file)) {
      out.write(content);
    }
  }

  private List<Path> allFiles() throws IOException {
    List<Path> found = new ArrayList<>();
    for (var all = files.listFiles(parent, true); all.hasNext(); ) {
      found.add(all.next().getPath());
    }
    return found;
  }
}
