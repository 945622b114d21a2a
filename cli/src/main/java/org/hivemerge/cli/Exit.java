package org.hivemerge.cli;

/** The command's exit codes. Scripts depend on them. */
final class Exit {
  public static final int OK = 0;
  public static final int FAILURE = 1;
  public static final int REFUSAL = 3;
  public static final int FAULTS_FOUND = 4;

  private Exit() {}
}
