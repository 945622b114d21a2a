package org.apache.hadoop.hive.metastore.events;

/** Hive 4.0 sends no such event, but Java needs the class to load Hive 4.2's listener. */
public abstract class AlterPartitionsEvent extends ListenerEvent {
  private AlterPartitionsEvent() {
    super(false, null);
  }
}
