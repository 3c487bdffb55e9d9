package dev.tactus.core.mend;

import static org.objectweb.asm.Opcodes.INVOKESTATIC;

import java.util.Set;
import java.util.regex.Pattern;
import org.objectweb.asm.tree.MethodInsnNode;

/** What the JDK's methods do to the objects that they are given. */
final class JdkCalls {
  private static final Pattern HOLDER =
      Pattern.compile(
          "java/lang/(StringBu.*|ThreadLocal)|java/util/(concurrent/(atomic/)?)?(?!Optional|Objects|Random|ThreadLocalRandom|Completa|Completi|.*Updater)[^/]+");
  private static final Pattern CHANGING =
      Pattern.compile(
          "(add|put|remove|retain|clear|set|offer|poll|push|pop|merge|compute|replace|sort|increment|decrement|getAnd|updateAnd|accumulate|compareAnd|lazySet|reset|flip|append|insert|delete|next[A-Z]).*");
  private static final Set<String> CHANGING_FIRST_ARGUMENT =
      Set.of("shuffle", "sort", "reverse", "rotate", "swap", "fill", "addAll", "setAll");
  private static final Set<String> GIVING_PART =
      Set.of(
          "get",
          "getOrDefault",
          "computeIfAbsent",
          "peek",
          "keySet",
          "values",
          "entrySet",
          "iterator",
          "next",
          "getValue",
          "subList");

  private JdkCalls() {}

  /** Whether it changes its receiver or, if it is static, its first argument. */
  static boolean changesFirst(MethodInsnNode call) {
    if (call.getOpcode() == INVOKESTATIC) {
      return CHANGING_FIRST_ARGUMENT.contains(call.name) && call.owner.startsWith("java/util/");
    }
    return CHANGING.matcher(call.name).matches() && isHolder(call.owner);
  }

  /** Whether it returns an element or a view of its receiver. */
  static boolean givesPart(MethodInsnNode call) {
    return GIVING_PART.contains(call.name) && call.owner.startsWith("java/util/");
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
