package org.hivemerge.cli;

/** The command's exit codes. Scripts depend on them. */
final class Exit {
  static final int OK = 0;
  static final int FAILURE = 1;
  static final int REFUSAL = 3;
  static final int FAULTS_FOUND = 4;

  private Exit() {}
}
