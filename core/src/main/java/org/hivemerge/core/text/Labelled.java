package org.hivemerge.core.text;

import java.util.Locale;

/**
 * An enum whose constants stand in scripts, work tables or flags under their names in lower case.
 */
public interface Labelled {
  String name();

  default String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
