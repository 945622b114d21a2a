package org.hivemerge.ledger.files;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.security.PrivilegedExceptionAction;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.UserGroupInformation;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;

/**
 * Limits the wait for a ledger's file system. Most requests come while Hive holds its compile lock,
 * so every other session waits too.
 */
final class Deadline {
  private static final String SETTING = "hive_merge.ledger.deadline";
  private static final int LONGEST_SECONDS = 20;

  /** Work on the file system, which may go on after its caller has given up. */
  interface Request<T> extends PrivilegedExceptionAction<T> {
    @Override
    T run() throws IOException;
  }

  private final Path ledger;
  private final int seconds;

  Deadline(Path folder, Configuration conf) {
    URI defaults = FileSystem.getDefaultUri(conf);
    String scheme = folder.toUri().getScheme();
    boolean onDefault = scheme == null || scheme.equals(defaults.getScheme());
    ledger = onDefault ? folder.makeQualified(defaults, folder) : folder;
    seconds = seconds(conf.get(SETTING, ""));
  }

  /** A user may shorten the wait, but not lengthen it. */
  static int seconds(String wanted) {
    return wanted.matches("[1-9][0-9]?")
        ? Math.min(Integer.parseInt(wanted), LONGEST_SECONDS)
        : LONGEST_SECONDS;
  }

  /** If a ledger's first request gets no answer, none on its file system would. */
  <T> T awaitFirst(Request<T> request) throws IOException {
    // Local folders can lie on different mounts, and so hang one by one.
    return await(ledger.toUri().getAuthority() == null ? ledger : new Path(ledger, "/"), request);
  }

  /** Runs a request as the current user, on a thread of its own. */
  <T> T await(Request<T> request) throws IOException {
    return await(ledger, request);
  }

  private <T> T await(Path suspect, Request<T> request) throws IOException {
    int waited = UnansweredRequests.longestWait(ledger);
    // A shorter wait does not count, so that nobody's haste can stop other users.
    if (waited >= seconds) {
      throw unanswered(waited);
    }
    if (UnansweredRequests.areTooMany()) {
      throw refusal("is not asked, because too many requests to ledgers still hang on this server");
    }
    UserGroupInformation user = UserGroupInformation.getCurrentUser();
    FutureTask<T> answer = new FutureTask<>(() -> user.doAs(request));
    Thread worker = new Thread(() -> work(answer), "hive-merge-ledger");
    worker.setDaemon(true);
    worker.start();
    try {
      return answer.get(seconds, SECONDS);
    } catch (TimeoutException e) {
      UnansweredRequests.add(worker, suspect, seconds);
      throw unanswered(seconds);
    } catch (InterruptedException e) {
      UnansweredRequests.add(worker, suspect, 0);
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the statement was cancelled");
    } catch (ExecutionException e) {
      Throwable cause = e.getCause();
      if (cause instanceof RuntimeException) {
        throw (RuntimeException) cause;
      }
      throw cause instanceof IOException ? (IOException) cause : new IOException(cause);
    } finally {
      answer.cancel(true);
    }
  }

  private static void work(FutureTask<?> answer) {
    answer.run();
    if (answer.isCancelled()) {
      UnansweredRequests.linger();
    }
  }

  private Refusal unanswered(int waited) {
    return refusal(
        "did not answer within "
            + Messages.count(waited, "second")
            + ", and is not asked again for a minute");
  }

  private Refusal refusal(String what) {
    return Refusal.of(
        ErrorCode.MERGE_BAD_LEDGER,
        "The file system of the ledger " + ledger + " " + what + ". Run again when it answers.");
  }
}
