package dev.tactus.system;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.lang.annotation.Target;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.TypeVariable;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The public API of some compiled classes, as a line for each thing that a program can rely on. */
final class ApiSignatures {
  private final SortedSet<String> lines = new TreeSet<>();

  /** Of the classes in the same jars or folders as these. */
  static SortedSet<String> beside(Class<?>... samples) throws Exception {
    List<Class<?>> types = new ArrayList<>();
    for (Class<?> sample : samples) {
      Path place = Path.of(sample.getProtectionDomain().getCodeSource().getLocation().toURI());
      try (FileSystem jar = Files.isDirectory(place) ? null : FileSystems.newFileSystem(place)) {
        types.addAll(topLevelIn(jar == null ? place : jar.getPath("/")));
      }
    }
    return of(types);
  }

  static SortedSet<String> of(List<Class<?>> types) {
    ApiSignatures signatures = new ApiSignatures();
    types.forEach(signatures::add);
    return signatures.lines;
  }

  private static List<Class<?>> topLevelIn(Path root) throws Exception {
    List<Class<?>> types = new ArrayList<>();
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.toList()) {
        String name =
            root.relativize(file).toString().replace(File.separatorChar, '.').replace('/', '.');
        // What protoc makes follows its .proto file, which has a promise of its own.
        if (name.matches("dev\\.tactus\\.[\\w.]+\\.class")
            && !name.matches(".*(Proto\\.class|\\.proto\\..*)")) {
          types.add(Class.forName(name.substring(0, name.length() - ".class".length())));
        }
      }
    }
    return types;
  }

  private void add(Class<?> type) {
    if (!isPromised(type, type.getModifiers())) {
      return;
    }
    String kind =
        type.isInterface()
            ? "interface"
            : type.isEnum() ? "enum" : type.isRecord() ? "record" : "class";
    note(type, kind + variables(type.getTypeParameters()));
    Stream.concat(
            Stream.ofNullable(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()))
        .filter(parent -> !parent.getTypeName().matches("java\\.lang\\.(Object|Record|Enum.*)"))
        .forEach(parent -> note(type, "is a " + parent.getTypeName()));
    Stream.ofNullable(type.getAnnotation(Target.class))
        .flatMap(target -> Stream.of(target.value()))
        .forEach(place -> note(type, "marks a " + place));
    if (!isMarked(type, "Provided")) {
      addDuties(type);
      addOrder(type);
      if (!Modifier.isAbstract(type.getModifiers())) {
        Stream.of(type.getConstructors())
            .forEach(constructor -> note(type, "new" + parameters(constructor)));
      }
    }
    for (Method method : type.getDeclaredMethods()) {
      if (isPromised(method, method.getModifiers())
          && !method.isSynthetic()
          && !method
              .toString()
              .matches(".*\\.(equals\\(java.lang.Object|hashCode\\(|toString\\()\\)")) {
        note(type, describe(method));
      }
    }
    for (Field field : type.getDeclaredFields()) {
      if (isPromised(field, field.getModifiers())) {
        note(type, describe(field));
      }
    }
    Stream.of(type.getDeclaredClasses()).forEach(this::add);
  }

  /**
   * One line for all that an implementation must have or a reader must handle, so that more is a
   * change.
   */
  private void addDuties(Class<?> type) {
    if (type.isEnum()) {
      note(
          type,
          "is only "
              + Stream.of(type.getFields())
                  .filter(Field::isEnumConstant)
                  .map(Field::getName)
                  .sorted()
                  .toList());
    } else if (type.isInterface() && type.isSealed()) {
      note(
          type,
          "is only "
              + Stream.of(type.getPermittedSubclasses())
                  .map(Class::getSimpleName)
                  .sorted()
                  .toList());
    } else if (type.isInterface() && !type.isAnnotation()) {
      note(
          type,
          "is implemented with "
              + Stream.of(type.getMethods())
                  .filter(method -> Modifier.isAbstract(method.getModifiers()))
                  .map(Method::getName)
                  .sorted()
                  .toList());
    }
  }

  /** A constructor's types don't show that two components have changed places. */
  private void addOrder(Class<?> type) {
    RecordComponent[] parts = type.isRecord() ? type.getRecordComponents() : new RecordComponent[0];
    for (int i = 0; i < parts.length; i++) {
      note(type, "component " + i + " is " + parts[i].getName());
    }
  }

  /** By name, since the Java client has marks of its own. */
  private static boolean isMarked(AnnotatedElement element, String name) {
    return Stream.of(element.getAnnotations())
        .anyMatch(mark -> mark.annotationType().getSimpleName().equals(name));
  }

  private static boolean isPromised(AnnotatedElement element, int modifiers) {
    return Modifier.isPublic(modifiers) && !isMarked(element, "Internal");
  }

  private static String describe(Method method) {
    return method.getName()
        + variables(method.getTypeParameters())
        + parameters(method)
        + ": "
        + nameOf(method.getAnnotatedReturnType())
        + (Modifier.isStatic(method.getModifiers()) ? ", static" : "");
  }

  private static String describe(Field field) {
    return field.getName()
        + ": "
        + field.getGenericType().getTypeName()
        + (Modifier.isStatic(field.getModifiers()) ? constant(field) + ", static" : "");
  }

  private static String parameters(Executable code) {
    return Stream.of(code.getAnnotatedParameterTypes())
            .map(ApiSignatures::nameOf)
            .collect(joining(", ", "(", code.isVarArgs() ? "...)" : ")"))
        + Stream.of(code.getExceptionTypes())
            .map(thrown -> " throws " + thrown.getName())
            .collect(joining());
  }

  private static String nameOf(AnnotatedType type) {
    return type.getType().getTypeName() + (type.isAnnotationPresent(Nullable.class) ? "?" : "");
  }

  private static String variables(TypeVariable<?>[] variables) {
    return variables.length == 0
        ? ""
        : Stream.of(variables)
            .map(
                one ->
                    one.getName()
                        + Stream.of(one.getBounds())
                            .filter(bound -> !bound.equals(Object.class))
                            .map(bound -> " extends " + bound.getTypeName())
                            .collect(joining()))
            .collect(joining(", ", "<", ">"));
  }

  /** The compiler copies such a value into the programs that use it. */
  private static String constant(Field field) {
    boolean isCopied = field.getType().isPrimitive() || field.getType() == String.class;
    try {
      return isCopied ? " = " + field.get(null) : "";
    } catch (IllegalAccessException hidden) {
      throw new LinkageError(field.toString(), hidden);
    }
  }

  private void note(Class<?> type, String fact) {
    lines.add(
        (type.getName() + " " + fact)
            .replaceAll(
                "\\b(dev\\.tactus|java\\.lang|java\\.util(\\.function|\\.concurrent)?)\\.", ""));
  }
}
