package org.hivemerge.it.rights;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.security.UserGroupInformation;
import org.hivemerge.ledger.files.FolderOwners;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * An HDFS without ACLs, as Hadoop has it by default before 3.3. The suite cluster has one with
 * them.
 */
@Tag("exhaustive")
class FolderOwnersIT {
  @Test
  void theOwnerIsAdmittedOnlyIfThePermissionsOfTheFolderAllowIt(@TempDir File disk)
      throws Exception {
    Configuration conf = new Configuration();
    conf.setBoolean("dfs.namenode.acls.enabled", false);
    UserGroupInformation.createUserForTesting("member", new String[] {"loaders"});
    UserGroupInformation.createUserForTesting("outsider", new String[] {"others"});
    try (MiniDFSCluster cluster = new MiniDFSCluster.Builder(conf, disk).build()) {
      FileSystem files = cluster.getFileSystem();

      assertThat(admitted(files, "member", "770")).isEqualTo("rwxrwx---");
      assertThat(admitted(files, "outsider", "777")).isEqualTo("rwxrwxrwx");
      assertThat(admitted(files, "outsider", "770")).isNull();
      assertThat(admitted(files, "member", "755")).isNull();
    }
  }

  /**
   * Returns the permissions of a new delta in that owner's table, or null if it shuts the owner
   * out.
   */
  private static String admitted(FileSystem files, String owner, String mode) throws IOException {
    Path table = new Path("/" + owner + mode);
    Path delta = new Path(table, "delta_1_1");
    files.mkdirs(table);
    files.setOwner(table, owner, "loaders");
    files.setPermission(table, new FsPermission(mode));
    files.mkdirs(delta);
    return FolderOwners.of(files, table).admitTo(delta)
        ? files.getFileStatus(delta).getPermission().toString()
        : null;
  }
}
