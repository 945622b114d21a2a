package org.apache.hadoop.hive.metastore.messaging;

/** Hive 4.0 has no such message, but Java needs the class to load Hive 4.2's listener. */
public abstract class AlterPartitionsMessage extends EventMessage {
  private AlterPartitionsMessage() {
    super(null);
  }
}
