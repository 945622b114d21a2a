package org.hivemerge.cli;

import java.sql.SQLException;
import java.util.Map;
import org.hivemerge.hive.client.Server;
import picocli.CommandLine.Mixin;

/** A command whose source may be a file. */
abstract class SourceCommand extends TablesCommand {
  @Mixin FileFlags file = new FileFlags();

  @Override
  void checkFlags() {
    super.checkFlags();
    file.check(this);
  }

  @Override
  Map<String, String> optionsOfOne(Server server) throws SQLException {
    return file.file == null
        ? options()
        : file.stage(server, options(), new NamedTarget(new ServerTables(server), options()));
  }
}
