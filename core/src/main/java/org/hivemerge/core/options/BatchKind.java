package org.hivemerge.core.options;

/** What a batch says of the keys that it lacks. */
public enum BatchKind {
  /** Nothing: they stay as they are. */
  INCREMENT,
  /** That they are deleted, as far as the scope covers them. */
  SNAPSHOT
}
