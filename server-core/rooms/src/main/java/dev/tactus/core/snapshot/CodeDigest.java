package dev.tactus.core.snapshot;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLConnection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * A digest of a lambda's or an anonymous class's code that doesn't depend on its place. The
 * compiler numbers such code, so a number in a name is replaced by the digest of what it names.
 */
final class CodeDigest extends Remapper {
  private static final String NUMBER = "\\$\\d+";

  private final ClassLoader loader;
  private final ClassNode owner;
  private final Map<String, Long> known;

  private CodeDigest(ClassLoader loader, ClassNode owner, Map<String, Long> known) {
    super(Opcodes.ASM9);
    this.loader = loader;
    this.owner = owner;
    this.known = known;
  }

  /** {@code owner} must have been read without its debug information. */
  static long of(ClassLoader loader, ClassNode owner, MethodNode lambda) {
    return new CodeDigest(loader, owner, new HashMap<>()).ofMethod(lambda);
  }

  static long of(ClassLoader loader, ClassNode anonymous) {
    return new CodeDigest(loader, anonymous, new HashMap<>()).ofClass();
  }

  /** The class as it was compiled, by its internal name. The flags are {@link ClassReader}'s. */
  static Optional<ClassNode> read(ClassLoader loader, String name, int flags) {
    URL url = loader.getResource(name + ".class");
    if (url == null) {
      return Optional.empty();
    }
    try {
      URLConnection connection = url.openConnection();
      connection.setUseCaches(false); // A cached jar would stay open after its plugin has gone.
      try (InputStream bytes = connection.getInputStream()) {
        ClassNode type = new ClassNode();
        new ClassReader(bytes).accept(type, flags | ClassReader.SKIP_FRAMES);
        return Optional.of(type);
      }
    } catch (IOException unreadable) {
      throw SnapshotException.at(name, unreadable);
    }
  }

  static boolean isLambda(MethodNode method) {
    return (method.access & Opcodes.ACC_SYNTHETIC) != 0 && method.name.matches(".*" + NUMBER);
  }

  static String withoutNumbers(String name) {
    return name.replaceAll(NUMBER, "\\$");
  }

  private long ofClass() {
    return owner.methods.stream()
        .filter(method -> !isLambda(method))
        .sorted(Comparator.comparing(method -> method.name))
        .mapToLong(this::ofMethod)
        .reduce(0, (sum, method) -> 31 * sum + method);
  }

  private long ofMethod(MethodNode method) {
    String key = owner.name + "." + method.name + method.desc;
    // Code that refers to itself finds the zero.
    if (known.putIfAbsent(key, 0L) == null) {
      ClassWriter writer = new ClassWriter(0);
      writer.visit(Opcodes.V17, 0, "Code", null, "java/lang/Object", null);
      ClassVisitor remapper = new ClassRemapper(writer, this);
      method.accept(remapper);
      known.put(key, UUID.nameUUIDFromBytes(writer.toByteArray()).getMostSignificantBits());
    }
    return known.getOrDefault(key, 0L);
  }

  @Override
  public String mapMethodName(String type, String name, String descriptor) {
    for (MethodNode method : owner.methods) {
      if (owner.name.equals(type) && method.name.equals(name) && isLambda(method)) {
        return withoutNumbers(name) + ofMethod(method);
      }
    }
    return withoutNumbers(name);
  }

  @Override
  public String map(String type) {
    boolean isAround = (owner.name + "$").startsWith(type + "$");
    if (isAround || !type.matches(".*" + NUMBER)) {
      return withoutNumbers(type);
    }
    return withoutNumbers(type)
        + read(loader, type, ClassReader.SKIP_DEBUG)
            .map(anonymous -> new CodeDigest(loader, anonymous, known).ofClass())
            .orElse(0L);
  }
}
