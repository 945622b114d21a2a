package org.hivemerge.it.values;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.Collections;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.hivemerge.it.Servers;
import org.junit.jupiter.api.Test;

class JarIT {
  private static final short JAVA_8 = 52;

  @Test
  void isSmallAndHoldsOnlyOurOwnJava8Classes() throws Exception {
    assertThat(Files.size(Servers.JAR)).isLessThan(3_000_000);
    try (JarFile jar = new JarFile(Servers.JAR.toFile())) {
      List<JarEntry> classes =
          Collections.list(jar.entries()).stream()
              .filter(entry -> entry.getName().endsWith(".class"))
              .toList();

      assertThat(classes)
          .extracting(JarEntry::getName)
          .contains("org/hivemerge/shaded/hashing/XXH3.class");
      for (JarEntry entry : classes) {
        assertThat(entry.getName()).matches("org/hivemerge/(core|hive|ledger|hooks|udf|shaded)/.*");
        assertThat(ByteBuffer.wrap(jar.getInputStream(entry).readNBytes(8)).getShort(6))
            .as(entry.getName())
            .isEqualTo(JAVA_8);
      }
      assertThat(jar.getEntry("META-INF/LICENSE")).isNotNull();
      assertThat(jar.getEntry("META-INF/NOTICE")).isNotNull();
    }
  }
}
