package dev.tactus.core.mend;

import static java.util.Objects.requireNonNull;
import static org.objectweb.asm.Opcodes.ACC_ABSTRACT;
import static org.objectweb.asm.Opcodes.ACC_ENUM;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.ARETURN;
import static org.objectweb.asm.Opcodes.GETSTATIC;

import dev.tactus.core.mend.ClassOutline.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** A game's own classes, with their fields and calls resolved. Not thread-safe. */
final class Program {
  static final String LAMBDAS = "java/lang/invoke/LambdaMetafactory";

  private static final String ROOM = "dev/tactus/api/room/Room";
  private static final Set<String> PLAIN_PARENTS =
      Set.of("java/lang/Object", "java/lang/Record", "java/lang/Enum");

  private final Map<String, ClassOutline> classes = new LinkedHashMap<>();
  private final Map<String, List<String>> parents = new HashMap<>();
  private final Map<String, List<String>> children = new HashMap<>();
  private final Map<Member, Method> methods = new LinkedHashMap<>();
  private final Map<Member, Integer> fields = new HashMap<>();
  private final Map<Member, List<ClassOutline>> namers = new HashMap<>();
  private final Set<String> extensions;

  Program(List<byte[]> classFiles, Set<String> extensions) {
    this.extensions = extensions;
    for (byte[] classFile : classFiles) {
      ClassOutline type;
      try {
        type = new ClassOutline(classFile);
      } catch (RuntimeException unreadable) {
        // The plugin may never load this class. If it does, mending it fails and names it.
        continue;
      }
      // What protoc generates is immutable, though it caches sizes and texts.
      String parent = type.reader.getSuperName();
      if (parent != null && !parent.startsWith("com/google/protobuf/")) {
        add(type);
      }
    }
  }

  private void add(ClassOutline type) {
    classes.put(type.name, type);
    parents.put(type.name, type.parents());
    for (String parent : parentsOf(type.name)) {
      children.computeIfAbsent(parent, name -> new ArrayList<>()).add(type.name);
    }
    fields.putAll(type.fields);
    for (Method method : type.methods) {
      methods.put(method.id, method);
    }
  }

  Collection<Method> methods() {
    return methods.values();
  }

  /** Null if it isn't the game's. */
  @Nullable ClassOutline classNamed(String name) {
    return classes.get(name);
  }

  /** The game's members, by every name that its code has for them. */
  Set<Member> namedMembers() {
    return namers().keySet();
  }

  /** The classes whose code names a member in just this way. */
  List<ClassOutline> classesNaming(Member named) {
    return namers().getOrDefault(named, List.of());
  }

  private Map<Member, List<ClassOutline>> namers() {
    if (namers.isEmpty()) {
      for (ClassOutline type : classes.values()) {
        for (Member named : type.namedMembers()) {
          if (classes.containsKey(named.owner())) {
            namers.computeIfAbsent(named, name -> new ArrayList<>(2)).add(type);
          }
        }
      }
    }
    return namers;
  }

  /** The names by which code may call a method: its own, and those of its class's relatives. */
  Set<Member> namesOf(Method method) {
    Set<String> relatives = new LinkedHashSet<>();
    addRelatives(method.id.owner(), parents, relatives);
    addRelatives(method.id.owner(), children, relatives);
    return relatives.stream()
        .map(type -> new Member(type, method.id.name(), method.id.descriptor()))
        .filter(name -> targetsOf(name).contains(method))
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  private static void addRelatives(
      String className, Map<String, List<String>> relation, Set<String> found) {
    found.add(className);
    relation
        .getOrDefault(className, List.of())
        .forEach(next -> addRelatives(next, relation, found));
  }

  boolean isExtension(String className) {
    return extensions.contains(className);
  }

  boolean isEnum(String className) {
    ClassOutline type = classes.get(className);
    return type != null && (type.reader.getAccess() & ACC_ENUM) != 0;
  }

  /** Whether it may implement a method of the API, the JDK or a library. */
  boolean mayBeCalledFromOutside(Method method) {
    return (method.access & (ACC_STATIC | ACC_PRIVATE)) == 0
        && !method.id.isConstructor()
        && hasOutsideParent(method.id.owner());
  }

  private boolean hasOutsideParent(String className) {
    return parentsOf(className).stream()
        .anyMatch(
            parent ->
                classes.containsKey(parent)
                    ? hasOutsideParent(parent)
                    : !PLAIN_PARENTS.contains(parent));
  }

  /**
   * Whether all rooms share the fields of this class's objects, as those of an enum or an
   * extension.
   */
  boolean hasSharedInstances(String className) {
    // An extension that is a room or a service too has more instances than the node's one.
    return isEnum(className)
        || (isExtension(className)
            && Collections.disjoint(
                parentsOf(className), List.of(ROOM, "dev/tactus/api/service/Service")));
  }

  /** The field that this names, if there is one of it for all rooms. */
  @Nullable Member sharedField(Member named) {
    Member field = declarationOf(named, fields);
    if (field == null) {
      return null;
    }
    int access = requireNonNull(fields.get(field));
    return ((access & ACC_STATIC) != 0 || hasSharedInstances(field.owner()))
            && (access & ACC_SYNTHETIC) == 0
        ? field
        : null;
  }

  /** The static field that a call only returns, as {@code getInstance()} does. */
  @Nullable Member fieldReturnedBy(Member call) {
    Method getter = call.descriptor().startsWith("()") ? methods.get(call) : null;
    if (getter == null
        || !getter.isStatic()
        || !getter.mayHave((opcode, named) -> opcode == GETSTATIC)) {
      return null;
    }
    AbstractInsnNode last = getter.code().instructions.getLast();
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

  /** None, unless the class is a room's. */
  List<Method> methodsOfRoom(String className) {
    return parentsOf(className).contains(ROOM)
        ? requireNonNull(classes.get(className)).methods
        : List.of();
  }

  /** What an instruction calls, or makes a lambda of. Null if it does neither. */
  static @Nullable Member calledBy(AbstractInsnNode at) {
    if (at instanceof InvokeDynamicInsnNode lambda && lambda.bsm.getOwner().equals(LAMBDAS)) {
      return Member.of((Handle) lambda.bsmArgs[1]);
    }
    return at instanceof MethodInsnNode call ? Member.of(call) : null;
  }

  List<Method> targetsOf(AbstractInsnNode at) {
    Member call = calledBy(at);
    return call == null ? List.of() : targetsOf(call);
  }

  /** The game's methods that a call may run: the one that it names, and those that override it. */
  List<Method> targetsOf(Member call) {
    List<Method> targets = new ArrayList<>(1);
    Member declared = declarationOf(call, methods);
    Method named = declared == null ? null : methods.get(declared);
    if (named != null) {
      targets.add(named);
      if (!named.isStatic() && !call.isConstructor()) {
        addOverrides(call, targets);
      }
    }
    targets.removeIf(target -> (target.access & ACC_ABSTRACT) != 0);
    return targets;
  }

  private void addOverrides(Member call, List<Method> targets) {
    for (String child : children.getOrDefault(call.owner(), List.of())) {
      Member inChild = new Member(child, call.name(), call.descriptor());
      Method override = methods.get(inChild);
      if (override != null) {
        targets.add(override);
      }
      addOverrides(inChild, targets);
    }
  }

  /** Code may name a member by a class that inherits it. */
  private @Nullable Member declarationOf(Member named, Map<Member, ?> declared) {
    if (declared.containsKey(named)) {
      return named;
    }
    for (String parent : parentsOf(named.owner())) {
      Member inherited =
          declarationOf(new Member(parent, named.name(), named.descriptor()), declared);
      if (inherited != null) {
        return inherited;
      }
    }
    return null;
  }

  private List<String> parentsOf(String className) {
    return parents.getOrDefault(className, List.of());
  }
}
