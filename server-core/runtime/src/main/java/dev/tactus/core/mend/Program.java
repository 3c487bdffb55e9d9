package dev.tactus.core.mend;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static org.objectweb.asm.Opcodes.ACC_ENUM;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.ARETURN;
import static org.objectweb.asm.Opcodes.GETSTATIC;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;

/** A game's own classes, parsed, with their fields and calls resolved. */
final class Program {
  static final String LAMBDAS = "java/lang/invoke/LambdaMetafactory";

  /** A method with its class. Compared by identity. */
  static final class Method {
    final ClassNode owner;
    final MethodNode code;
    final Member id;

    private Method(ClassNode owner, MethodNode code) {
      this.owner = owner;
      this.code = code;
      this.id = new Member(owner.name, code.name, code.desc);
    }

    boolean isStatic() {
      return (code.access & ACC_STATIC) != 0;
    }

    boolean takesNothing() {
      return code.desc.startsWith("()");
    }

    String placeOf(AbstractInsnNode instruction) {
      AbstractInsnNode at = instruction;
      while (at != null && !(at instanceof LineNumberNode)) {
        at = at.getPrevious();
      }
      return Program.placeOf(
          requireNonNullElse(owner.sourceFile, owner.name),
          at instanceof LineNumberNode number ? number.line : 0);
    }
  }

  private final Map<String, ClassNode> classes = new HashMap<>();
  private final Map<String, List<ClassNode>> subtypes = new HashMap<>();
  private final Map<Member, Method> methods = new LinkedHashMap<>();
  private final Map<Member, FieldNode> fields = new HashMap<>();
  private final Set<String> extensions;

  Program(List<byte[]> classFiles, Set<String> extensions) {
    this.extensions = extensions;
    for (byte[] classFile : classFiles) {
      ClassNode type = new ClassNode();
      try {
        new ClassReader(classFile).accept(type, ClassReader.SKIP_FRAMES);
      } catch (RuntimeException unreadable) {
        // The plugin may never load this class. If it does, mending it fails and names it.
        continue;
      }
      // What protoc generates is immutable, though it caches sizes and texts.
      if (!type.superName.startsWith("com/google/protobuf/")) {
        add(type);
      }
    }
  }

  private void add(ClassNode type) {
    classes.put(type.name, type);
    for (String parent : parentsOf(type)) {
      subtypes.computeIfAbsent(parent, name -> new ArrayList<>()).add(type);
    }
    for (FieldNode field : type.fields) {
      fields.put(new Member(type.name, field.name, field.desc), field);
    }
    for (MethodNode code : type.methods) {
      Method method = new Method(type, code);
      methods.put(method.id, method);
    }
  }

  static String placeOf(String source, int line) {
    return line == 0 ? source : source + ":" + line;
  }

  Collection<Method> methods() {
    return methods.values();
  }

  boolean has(String className) {
    return classes.containsKey(className);
  }

  boolean isExtension(String className) {
    return extensions.contains(className);
  }

  boolean isEnum(String className) {
    ClassNode type = classes.get(className);
    return type != null && (type.access & ACC_ENUM) != 0;
  }

  /** Whether it may implement a method of the API, the JDK or a library. */
  boolean mayBeCalledFromOutside(Method method) {
    return (method.code.access & (ACC_STATIC | ACC_PRIVATE)) == 0
        && !method.id.isConstructor()
        && hasOutsideParent(method.owner);
  }

  private boolean hasOutsideParent(ClassNode type) {
    for (String name : parentsOf(type)) {
      ClassNode parent = classes.get(name);
      if (parent == null
          ? !Set.of("java/lang/Object", "java/lang/Record", "java/lang/Enum").contains(name)
          : hasOutsideParent(parent)) {
        return true;
      }
    }
    return false;
  }

  /**
   * The field that this names, if there is one of it for all rooms: a static, or a field of an enum
   * or of an extension.
   */
  @Nullable Member sharedField(Member named) {
    Member field = declarationOf(named, fields);
    if (field == null) {
      return null;
    }
    int access = requireNonNull(fields.get(field)).access;
    boolean isShared =
        (access & ACC_STATIC) != 0 || isEnum(field.owner()) || isOnlyInstance(field.owner());
    return isShared && (access & ACC_SYNTHETIC) == 0 ? field : null;
  }

  /** An extension that is a room or a service too has more instances than the node's one. */
  private boolean isOnlyInstance(String className) {
    return isExtension(className)
        && Collections.disjoint(
            requireNonNull(classes.get(className)).interfaces,
            List.of("dev/tactus/api/room/Room", "dev/tactus/api/service/Service"));
  }

  /** The static field that a call only returns, as {@code getInstance()} does. */
  @Nullable Member fieldReturnedBy(Member call) {
    Method getter = call.descriptor().startsWith("()") ? methods.get(call) : null;
    AbstractInsnNode last =
        getter == null || !getter.isStatic() ? null : getter.code.instructions.getLast();
    while (last != null && last.getOpcode() < 0) {
      last = last.getPrevious();
    }
    return last != null
            && last.getOpcode() == ARETURN
            && last.getPrevious() instanceof FieldInsnNode read
            && read.getOpcode() == GETSTATIC
        ? sharedField(Member.of(read))
        : null;
  }

  /** The game's methods that a call may run: the one that it names, and those that override it. */
  List<Method> targetsOf(Member call) {
    List<Method> targets = new ArrayList<>(1);
    Member declared = declarationOf(call, methods);
    Method named = declared == null ? null : methods.get(declared);
    if (named != null) {
      targets.add(named);
      if (!named.isStatic() && !call.isConstructor()) {
        addOverrides(call.owner(), call, targets);
      }
    }
    return targets;
  }

  private void addOverrides(String parent, Member call, List<Method> targets) {
    for (ClassNode type : subtypes.getOrDefault(parent, List.of())) {
      Method override = methods.get(new Member(type.name, call.name(), call.descriptor()));
      if (override != null) {
        targets.add(override);
      }
      addOverrides(type.name, call, targets);
    }
  }

  /** Code may name a member by a class that inherits it. */
  private @Nullable Member declarationOf(Member named, Map<Member, ?> declared) {
    ClassNode type = classes.get(named.owner());
    if (type == null || declared.containsKey(named)) {
      return type == null ? null : named;
    }
    for (String parent : parentsOf(type)) {
      Member inherited =
          declarationOf(new Member(parent, named.name(), named.descriptor()), declared);
      if (inherited != null) {
        return inherited;
      }
    }
    return null;
  }

  private static List<String> parentsOf(ClassNode type) {
    List<String> parents = new ArrayList<>(type.interfaces);
    parents.add(type.superName);
    return parents;
  }
}
