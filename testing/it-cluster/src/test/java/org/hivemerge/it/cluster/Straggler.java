package org.hivemerge.it.cluster;

import java.io.File;
import java.io.IOException;

/** Holds a task up until its speculative copy has come as far, so that both go on to write. */
public final class Straggler {
  private Straggler() {}

  public static boolean awaitCopy(String folder) throws IOException, InterruptedException {
    File second = new File(folder, "second");
    if (!new File(folder, "first").createNewFile()) {
      return second.createNewFile() || second.exists();
    }
    while (!second.exists()) {
      Thread.sleep(10);
    }
    return true;
  }
}
