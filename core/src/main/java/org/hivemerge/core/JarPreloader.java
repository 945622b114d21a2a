package org.hivemerge.core;

import java.io.IOException;
import java.security.CodeSource;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/**
 * Loads all of the jar's classes while the session that added it is open. HiveServer2 closes that
 * session's class loader in the end, but its pooled Kryo instances go on handing out our classes to
 * later sessions. A class that one of them first needed then would not be found.
 */
public final class JarPreloader {
  private static final String SUFFIX = ".class";

  private JarPreloader() {}

  public static void loadAll() {
    CodeSource jar = JarPreloader.class.getProtectionDomain().getCodeSource();
    if (jar == null) {
      return;
    }
    try (ZipInputStream entries = new ZipInputStream(jar.getLocation().openStream())) {
      for (ZipEntry entry = entries.getNextEntry(); entry != null; entry = entries.getNextEntry()) {
        String path = entry.getName();
        if (path.startsWith("org/hivemerge/") && path.endsWith(SUFFIX)) {
          load(path.substring(0, path.length() - SUFFIX.length()).replace('/', '.'));
        }
      }
    } catch (IOException notReadable) {
      // The classes are then loaded on demand, as usual.
    }
  }

  private static void load(String name) {
    try {
      Class.forName(name, false, JarPreloader.class.getClassLoader());
    } catch (ClassNotFoundException | LinkageError unusable) {
      // If the class is ever needed, its own error says more than one from here could.
    }
  }
}
