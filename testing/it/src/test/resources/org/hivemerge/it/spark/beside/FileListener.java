package org.hivemerge.it.spark.beside;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.nio.file.StandardOpenOption;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.MetaStoreEventListener;
import org.apache.hadoop.hive.metastore.events.InsertEvent;

/** Notes the files of each INSERT event in the server's folder. */
public final class FileListener extends MetaStoreEventListener {
  public FileListener(Configuration conf) {
    super(conf);
  }

  @Override
  public void onInsert(InsertEvent insert) {
    try {
      Files.write(Paths.get("heard"), insert.getFiles(), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
