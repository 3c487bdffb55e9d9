package dev.tactus.core.mend;

import static org.objectweb.asm.Opcodes.INVOKESTATIC;

import java.util.Set;
import java.util.regex.Pattern;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** What the methods of the JDK, and of the API's grid, do to the objects that they are given. */
final class JdkCalls {
  private static final Pattern HOLDER =
      Pattern.compile(
          "java/lang/(StringBu.*|ThreadLocal)|java/util/(concurrent/(atomic/)?)?(?!Optional|Objects|Random|ThreadLocalRandom|Completa|Completi|.*Updater)[^/]+"
              + "|dev/tactus/api/SpatialGrid");
  private static final Pattern CHANGING =
      Pattern.compile(
          "(add|put|remove|retain|clear|set|offer|poll|push|pop|merge|compute|replace|sort|increment|decrement|getAnd|updateAnd|accumulate|compareAnd|lazySet|reset|flip|append|insert|delete|next[A-Z]).*");
  private static final Set<String> CHANGING_FIRST_ARGUMENT =
      Set.of("shuffle", "sort", "reverse", "rotate", "swap", "fill", "addAll", "setAll");
  private static final Set<String> GIVING_VIEW =
      Set.of(
          "keySet",
          "values",
          "entrySet",
          "iterator",
          "subList",
          "asList",
          "unmodifiableList",
          "unmodifiableMap");
  private static final Set<String> GIVING_ELEMENT =
      Set.of("get", "getOrDefault", "computeIfAbsent", "peek", "next", "getValue", "orElseThrow");
  private static final Set<String> COPYING =
      Set.of(
          "clone",
          "copyOf",
          "stream",
          "filter",
          "sorted",
          "limit",
          "skip",
          "toList",
          "toArray",
          "findFirst",
          "findAny");

  private JdkCalls() {}

  /** Whether it changes its receiver or, if it is static, its first argument. */
  static boolean changesFirst(MethodInsnNode call) {
    if (call.getOpcode() == INVOKESTATIC) {
      return CHANGING_FIRST_ARGUMENT.contains(call.name) && call.owner.startsWith("java/util/");
    }
    return CHANGING.matcher(call.name).matches() && isHolder(call.owner);
  }

  static boolean givesView(MethodInsnNode call) {
    return GIVING_VIEW.contains(call.name) && call.owner.startsWith("java/util/");
  }

  static boolean givesElement(MethodInsnNode call) {
    return GIVING_ELEMENT.contains(call.name) && call.owner.startsWith("java/util/");
  }

  /** Whether its result has the elements of the argument at this position. */
  static boolean copies(MethodInsnNode call, int position) {
    if (call.name.equals("<init>")) {
      return position == 1
          && call.owner.startsWith("java/util/")
          && call.desc.startsWith("(Ljava/util/");
    }
    return position == 0
        && COPYING.contains(call.name)
        && (call.owner.startsWith("java/util/") || call.owner.startsWith("["));
  }

  static boolean visitsElements(MethodInsnNode call) {
    return call.owner.startsWith("java/util/")
        && (call.name.equals("forEach") || call.name.equals("ifPresent"));
  }

  static boolean replacesElements(AbstractInsnNode write) {
    return !(write instanceof MethodInsnNode call)
        || call.name.matches("set.*|replace.*|put|clear");
  }

  static boolean evicts(AbstractInsnNode write) {
    return write instanceof MethodInsnNode call
        && (call.name.equals("clear") || call.name.equals("remove"));
  }

  /** As {@link #isUnrepeatable}, and also if it asks the room for anything. */
  static boolean dependsOnMatch(Member call) {
    return isUnrepeatable(call) || call.owner().startsWith("dev/tactus/api/room/");
  }

  /** Whether a field of this class may hold something that can be changed. */
  static boolean isHolder(String className) {
    return HOLDER.matcher(className).matches();
  }

  /** Whether it gives another result in each run. */
  static boolean isUnrepeatable(Member call) {
    return call.owner().startsWith("java/")
        && switch (call.name()) {
          case "currentTimeMillis", "nanoTime", "now", "random", "randomUUID" -> true;
          case "shuffle" -> call.descriptor().equals("(Ljava/util/List;)V");
          case "current" -> call.owner().endsWith("Random");
          case "<init>" -> call.owner().endsWith("Random") && call.descriptor().equals("()V");
          default -> false;
        };
  }
}
