package org.hivemerge.it.engines;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;

/** The declarations on a class path and in the JDK. Nothing is loaded, so any Java version does. */
final class ClassFiles implements AutoCloseable {
  private final URLClassLoader files;
  private final Map<String, Optional<ClassNode>> known = new HashMap<>();

  ClassFiles(List<Path> classpath) throws IOException {
    List<URL> urls = new ArrayList<>();
    for (Path entry : classpath) {
      urls.add(entry.toUri().toURL());
    }
    files = new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
  }

  /** Takes a name such as {@code java/lang/String}. */
  Optional<ClassNode> find(String name) {
    return known.computeIfAbsent(name, this::read);
  }

  /** The type, its superclasses from the nearest on, and then all their interfaces. */
  Set<ClassNode> hierarchy(ClassNode type) {
    List<ClassNode> types = new ArrayList<>(List.of(type));
    for (int i = 0; i < types.size() && types.get(i).superName != null; i++) {
      find(types.get(i).superName).ifPresent(types::add);
    }
    for (int i = 0; i < types.size(); i++) {
      types.get(i).interfaces.forEach(name -> find(name).ifPresent(types::add));
    }
    return new LinkedHashSet<>(types);
  }

  @Override
  public void close() throws IOException {
    files.close();
  }

  private Optional<ClassNode> read(String name) {
    try (InputStream bytes = files.getResourceAsStream(name + ".class")) {
      if (bytes == null) {
        return Optional.empty();
      }
      ClassNode type = new ClassNode();
      new ClassReader(bytes).accept(type, ClassReader.SKIP_CODE);
      return Optional.of(type);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
