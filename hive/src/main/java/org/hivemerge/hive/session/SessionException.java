package org.hivemerge.hive.session;

/** Hive denied or failed a request of ours. */
public final class SessionException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public SessionException(String attempt, Exception cause) {
    super("Hive Merge could not " + attempt + ": " + cause.getMessage(), cause);
  }
}
