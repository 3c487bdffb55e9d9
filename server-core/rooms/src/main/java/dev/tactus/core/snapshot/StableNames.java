package dev.tactus.core.snapshot;

import static java.util.Objects.requireNonNullElse;
import static org.objectweb.asm.ClassReader.SKIP_DEBUG;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Names for lambdas and anonymous classes that another build can find them by. The compiler numbers
 * them by their places, so its own name may come to mean other code.
 *
 * <p>A name is {@code compiler's name:family:digest:sum of the family's other digests:parameters}.
 * A family is all those of one type in one method. In another build, a name means the member with
 * the same code, or else the only member that has changed.
 */
final class StableNames {
  private static final String SEPARATOR = ":";
  private static final int WORDS = 5;

  /** A lambda's body or an anonymous class. */
  record Code(String name, int family, long digest, List<String> parameters) {}

  private StableNames() {}

  /** Only an anonymous class's differs from its own name. */
  static String ofClass(Class<?> type) {
    String name = type.getName();
    return Shapes.isJdks(type) || !name.matches(".*\\$\\d+")
        ? name
        : of(name, anonymousAround(type.getClassLoader(), name));
  }

  /** The name that the class has in this loader's build. */
  static Optional<String> findClass(ClassLoader loader, String stable) {
    return stable.contains(SEPARATOR)
        ? find(stable, anonymousAround(loader, compilersName(stable)))
        : Optional.of(stable);
  }

  static String compilersName(String stable) {
    int end = stable.indexOf(SEPARATOR);
    return end < 0 ? stable : stable.substring(0, end);
  }

  /** Gives back a name that none of {@code all} has. */
  static String of(String name, List<Code> all) {
    for (Code code : all) {
      if (code.name.equals(name)) {
        return String.join(
            SEPARATOR,
            name,
            Integer.toString(code.family),
            Long.toString(code.digest),
            Long.toString(othersOf(code, all)),
            String.join(",", code.parameters));
      }
    }
    return name;
  }

  /** Empty unless it is certain which of {@code all} the name means. */
  static Optional<String> find(String stable, List<Code> all) {
    String[] words = stable.split(SEPARATOR, -1);
    if (words.length != WORDS) {
      return Optional.of(stable);
    }
    List<Code> family =
        all.stream()
            .filter(code -> words[1].equals(Integer.toString(code.family)))
            .sorted(Comparator.comparing(code -> !code.name.equals(words[0])))
            .toList();
    List<String> parameters = List.of(words[4].split(",", -1));
    return Stream.concat(
            family.stream().filter(code -> words[2].equals(Long.toString(code.digest))),
            family.stream()
                .filter(code -> words[3].equals(Long.toString(othersOf(code, family))))
                .filter(code -> keepsPlaces(parameters, code.parameters)))
        .map(Code::name)
        .findFirst();
  }

  private static long othersOf(Code code, List<Code> all) {
    return all.stream().filter(other -> other.family == code.family).mapToLong(Code::digest).sum()
        - code.digest;
  }

  /** A lambda gets what it has captured in the order of first use, which an edit can change. */
  private static boolean keepsPlaces(List<String> before, List<String> after) {
    return before.stream()
        .allMatch(name -> !after.contains(name) || after.indexOf(name) == before.indexOf(name));
  }

  static List<Code> lambdasOf(Class<?> type) {
    List<Code> lambdas = new ArrayList<>();
    if (Shapes.isJdks(type)) {
      return lambdas;
    }
    ClassLoader loader = type.getClassLoader();
    String name = Type.getInternalName(type);
    ClassNode bare = CodeDigest.read(loader, name, SKIP_DEBUG).orElseGet(ClassNode::new);
    ClassNode named = CodeDigest.read(loader, name, 0).orElse(bare);
    for (int i = 0; i < bare.methods.size(); i++) {
      MethodNode body = bare.methods.get(i);
      if (CodeDigest.isLambda(body)) {
        lambdas.add(
            new Code(
                body.name,
                CodeDigest.withoutNumbers(body.name + body.desc).hashCode(),
                CodeDigest.of(loader, bare, body),
                parametersOf(named.methods.get(i))));
      }
    }
    return lambdas;
  }

  /** Empty if it was compiled without the names. */
  private static List<String> parametersOf(MethodNode method) {
    return requireNonNullElse(method.localVariables, List.<LocalVariableNode>of()).stream()
        .filter(variable -> variable.start.getPrevious() == null)
        .sorted(Comparator.comparingInt(variable -> variable.index))
        .map(variable -> variable.name.replace(' ', '_'))
        .toList();
  }

  /** Those of the nearest class around this one that has a name. */
  private static List<Code> anonymousAround(ClassLoader loader, String name) {
    List<Code> found = new ArrayList<>();
    addAnonymous(loader, name.replaceFirst("(\\$\\d+)+$", "").replace('.', '/'), found);
    return found;
  }

  private static void addAnonymous(ClassLoader loader, String outer, List<Code> found) {
    for (int number = 1; ; number++) {
      ClassNode type = CodeDigest.read(loader, outer + "$" + number, SKIP_DEBUG).orElse(null);
      if (type == null) {
        return;
      }
      String family = outer + " " + type.outerMethod + " " + type.superName + type.interfaces;
      found.add(
          new Code(
              type.name.replace('/', '.'),
              CodeDigest.withoutNumbers(family).hashCode(),
              CodeDigest.of(loader, type),
              List.of()));
      addAnonymous(loader, type.name, found);
    }
  }
}
