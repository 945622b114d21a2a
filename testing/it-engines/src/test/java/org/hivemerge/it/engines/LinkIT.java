package org.hivemerge.it.engines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.NEW;
import static org.objectweb.asm.Opcodes.V1_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.tree.ClassNode;

/** The jars are compiled against Hive 3 and Spark 3.5, and must link against later ones. */
@Tag("core")
class LinkIT {
  /** The relocated libraries use neither Hive nor Spark. */
  private static final String SHADED = "org/hivemerge/shaded/";

  /** The JVM ignores an annotation whose class is missing. */
  private static final String ANNOTATIONS = "org/jspecify/";

  /** Only these may name a format's library. The suite lake runs them, on Spark 3.5 alone. */
  private static final String FORMAT_ADAPTERS = "org/hivemerge/spark/lake/(iceberg|delta)/.*";

  @ParameterizedTest
  @ValueSource(strings = {"hive41", "hive42"})
  void everyClassOfTheJarLinks(String runtime) throws IOException {
    assertLinks(Project.JAR, "org/hivemerge/udf/MergePhase", runtime);
  }

  /** On Spark 3.5, it finds a class that the build has left out of the jar. */
  @ParameterizedTest
  @ValueSource(strings = {"spark3", "spark4"})
  void everyClassOfTheSparkJarLinks(String runtime) throws IOException {
    Path jar = Project.HOME.resolve("spark/target/hive-merge-spark.jar");
    assertLinks(jar, "org/hivemerge/spark/AcidCatalog", runtime);
  }

  private static void assertLinks(Path jar, String someClass, String runtime) throws IOException {
    List<Path> classpath = new ArrayList<>(Project.jars(runtime));
    classpath.add(jar);
    List<ClassNode> own = ownClasses(jar);
    own.removeIf(type -> type.name.matches(FORMAT_ADAPTERS));
    assertThat(own).extracting(type -> type.name).contains(someClass);

    List<String> faults = new ArrayList<>();
    try (ClassFiles classes = new ClassFiles(classpath)) {
      Linker linker = new Linker(classes);
      for (ClassNode type : own) {
        linker.faults(type).stream()
            .filter(fault -> !fault.startsWith(ANNOTATIONS))
            .forEach(fault -> faults.add(type.name + ": " + fault));
      }
    }
    assertThat(faults).withFailMessage("On %s:\n%s", runtime, String.join("\n", faults)).isEmpty();
  }

  @Test
  void theCheckFindsEachKindOfFault() throws IOException {
    String string = "java/lang/String";
    ClassNode broken = new ClassNode();
    String[] interfaces = {"java/lang/Runnable", "java/lang/Thread"};
    broken.visit(V1_8, ACC_PUBLIC, "Broken", null, "java/lang/Void", interfaces);
    MethodVisitor code = broken.visitMethod(ACC_PUBLIC, "notify", "()V", null, null);
    code.visitTypeInsn(NEW, "no/Such");
    code.visitMethodInsn(INVOKEVIRTUAL, string, "length", "()I", false);
    code.visitMethodInsn(INVOKEVIRTUAL, string, "length", "()J", false);
    code.visitMethodInsn(INVOKESTATIC, string, "isEmpty", "()Z", false);
    code.visitMethodInsn(INVOKEINTERFACE, string, "isBlank", "()Z", true);
    code.visitFieldInsn(GETSTATIC, string, "gone", "I");
    code.visitFieldInsn(GETSTATIC, string, "serialVersionUID", "J");
    ClassNode unfinished = new ClassNode();
    unfinished.visit(
        V1_8, ACC_PUBLIC, "Unfinished", null, "java/lang/Object", new String[] {interfaces[0]});

    try (ClassFiles jdk = new ClassFiles(List.of())) {
      assertThat(new Linker(jdk).faults(broken))
          .contains(
              "no/Such is missing",
              "java/lang/String.length()J is missing",
              "java/lang/String.isEmpty()Z is not static",
              "java/lang/String.isBlank()Z is on a class",
              "java/lang/String.gone:I is missing",
              "java/lang/String.serialVersionUID:J is not accessible",
              "java/lang/Void cannot be extended",
              "java/lang/Thread is no interface",
              "java/lang/Object.notify()V is final")
          .noneMatch(fault -> fault.contains("length()I"));
      assertThat(new Linker(jdk).faults(unfinished))
          .contains("java/lang/Runnable.run()V is not implemented");
    }
  }

  private static List<ClassNode> ownClasses(Path file) throws IOException {
    List<ClassNode> own = new ArrayList<>();
    try (JarFile jar = new JarFile(file.toFile())) {
      for (JarEntry entry : Collections.list(jar.entries())) {
        if (entry.getName().endsWith(".class") && !entry.getName().startsWith(SHADED)) {
          ClassNode type = new ClassNode();
          new ClassReader(jar.getInputStream(entry)).accept(type, ClassReader.SKIP_DEBUG);
          own.add(type);
        }
      }
    }
    return own;
  }
}
