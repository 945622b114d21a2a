package org.hivemerge.ledger.files;

import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;

/**
 * File systems over a store of objects. They list and read what was last written, and a file
 * appears whole or not at all. But a rename copies each file, and replaces one that has appeared
 * meanwhile. Owners and permissions are made up.
 */
public final class ObjectStores {
  private static final Pattern SCHEMES = Pattern.compile("s3[an]?|gs|wasbs?|oss|obs|cosn?");

  private ObjectStores() {}

  /** Takes a path with its scheme. */
  public static boolean hold(Path path) {
    return SCHEMES.matcher(String.valueOf(path.toUri().getScheme())).matches();
  }
}
