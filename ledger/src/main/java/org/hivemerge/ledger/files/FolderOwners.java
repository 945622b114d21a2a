package org.hivemerge.ledger.files;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.AclEntry;
import org.apache.hadoop.fs.permission.AclEntryScope;
import org.apache.hadoop.fs.permission.AclEntryType;
import org.apache.hadoop.fs.permission.AclStatus;
import org.apache.hadoop.fs.permission.FsAction;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.security.UserGroupInformation;
import org.hivemerge.core.acid.AcidFolder;
import org.hivemerge.core.record.Obstacle;

/**
 * The users who own some folders of a table. Hive's compactor and cleaner run as the owner of a
 * partition's folder, and a server without doAs is the owner of the table's. So they must be able
 * to read and delete whatever another user puts there.
 */
public final class FolderOwners {
  private static final int READ_AND_WRITE = 0666;

  private final FileSystem files;
  private final List<FileStatus> folders = new ArrayList<>();

  private FolderOwners(FileSystem files) {
    this.files = files;
  }

  public static FolderOwners of(FileSystem files, Path folder) throws IOException {
    FolderOwners owners = new FolderOwners(files);
    if (countIn(files)) {
      owners.folders.add(files.getFileStatus(folder));
    }
    return owners;
  }

  /** These and the owner of a partition's folder, for what is made in that. */
  public FolderOwners and(Path partition) throws IOException {
    if (folders.stream().anyMatch(folder -> folder.getPath().equals(partition))) {
      return this;
    }
    FolderOwners owners = of(partition.getFileSystem(files.getConf()), partition);
    if (!owners.folders.isEmpty()) {
      owners.folders.addAll(0, folders);
    }
    return owners;
  }

  /** Local files serve only one user's trials. */
  static boolean countIn(FileSystem files) {
    Path root = files.makeQualified(new Path("/"));
    return !ObjectStores.hold(root) && !"file".equals(root.toUri().getScheme());
  }

  /** Tells whether all the folders are this user's. */
  public boolean areOnly(String user) {
    return folders.stream().allMatch(folder -> folder.getOwner().equals(user));
  }

  /**
   * Gives them all rights on a new file or folder, and on what is later made in it. Returns false
   * if the file system has no way to do so. Another user's file stays as it is.
   */
  public boolean admitTo(Path path) throws IOException {
    String user = UserGroupInformation.getCurrentUser().getShortUserName();
    if (areOnly(user)) {
      return true;
    }
    FileStatus made = files.getFileStatus(path);
    if (areOnly(made.getOwner()) || !made.getOwner().equals(user)) {
      return true;
    }
    Set<String> users = new TreeSet<>();
    folders.forEach(folder -> users.add(folder.getOwner()));
    users.add(user);
    if (grant(files, made, users, made.isDirectory() ? FsAction.ALL : FsAction.READ)) {
      return true;
    }
    // Without ACLs, a new folder has its parent's group, and can have the table's permissions.
    short mode = folders.get(0).getPermission().toShort();
    files.setPermission(
        path, new FsPermission((short) (made.isDirectory() ? mode : mode & READ_AND_WRITE)));
    return users.stream()
        .allMatch(owner -> owner.equals(user) || modeAdmits(folders.get(0), owner));
  }

  /**
   * Adds users to an ACL, and to a folder's default one. Returns false if the file system has none.
   */
  public static boolean grant(FileSystem files, FileStatus entry, Set<String> users, FsAction right)
      throws IOException {
    List<AclEntry> entries = new ArrayList<>();
    for (String user : users) {
      AclEntry.Builder named =
          new AclEntry.Builder().setType(AclEntryType.USER).setName(user).setPermission(right);
      entries.add(named.build());
      if (entry.isDirectory()) {
        entries.add(named.setScope(AclEntryScope.DEFAULT).build());
      }
    }
    try {
      files.modifyAclEntries(entry.getPath(), entries);
      return true;
    } catch (UnsupportedOperationException e) {
      return false;
    } catch (IOException e) {
      if (!String.valueOf(e.getMessage()).contains("dfs.namenode.acls.enabled")) {
        throw e;
      }
      return false;
    }
  }

  /** Finds a base or a delta whose files the owner of its partition has no right to delete. */
  Optional<Obstacle> obstacle() throws IOException {
    for (FileStatus partition : folders) {
      for (FileStatus entry :
          files.listStatus(partition.getPath(), path -> AcidFolder.parse(path.getName()) != null)) {
        if (!admits(entry, partition.getOwner())) {
          return Optional.of(
              Obstacle.shutOut(entry.getPath().toString(), entry.getOwner(), partition.getOwner()));
        }
      }
    }
    return Optional.empty();
  }

  private boolean admits(FileStatus folder, String user) throws IOException {
    if (folder.getOwner().equals(user)) {
      return true;
    }
    if (!folder.hasAcl()) {
      return modeAdmits(folder, user);
    }
    AclStatus acl = files.getAclStatus(folder.getPath());
    return folder.getPermission().getOtherAction() == FsAction.ALL
        || acl.getEntries().stream()
            .filter(
                entry ->
                    entry.getScope() == AclEntryScope.ACCESS
                        && acl.getEffectivePermission(entry) == FsAction.ALL)
            .anyMatch(
                entry ->
                    entry.getType() == AclEntryType.USER
                        ? user.equals(entry.getName())
                        : isIn(
                            entry.getName() == null ? folder.getGroup() : entry.getName(), user));
  }

  private static boolean modeAdmits(FileStatus folder, String user) {
    FsPermission mode = folder.getPermission();
    return mode.getOtherAction() == FsAction.ALL
        || (mode.getGroupAction() == FsAction.ALL && isIn(folder.getGroup(), user));
  }

  private static boolean isIn(String group, String user) {
    return Arrays.asList(UserGroupInformation.createRemoteUser(user).getGroupNames())
        .contains(group);
  }
}
