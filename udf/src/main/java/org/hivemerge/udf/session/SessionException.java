package org.hivemerge.udf.session;

/** Hive denied or failed a request that a merge made of it. */
final class SessionException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  SessionException(String attempt, Exception cause) {
    super("Hive Merge could not " + attempt + ": " + cause.getMessage(), cause);
  }
}
