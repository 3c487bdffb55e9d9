package dev.tactus.core.mend;

import static org.objectweb.asm.Opcodes.INVOKESTATIC;

import java.util.Set;
import java.util.regex.Pattern;
import org.objectweb.asm.tree.MethodInsnNode;

/** What the JDK's methods do to the objects that they are given. */
final class JdkCalls {
  private static final Pattern HOLDER =
      Pattern.compile(
          "java/lang/(StringBu.*|ThreadLocal)|java/util/(concurrent/(atomic/)?)?(?!Optional|Objects|Random|ThreadLocalRandom|Completa|Completi)[^/]+");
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
  private static final Set<String> CLOCKS_AND_CHANCE =
      Set.of("currentTimeMillis", "nanoTime", "now", "random", "randomUUID");

  private JdkCalls() {}

  /** Whether it changes its receiver or, if it is static, its first argument. */
  static boolean changesFirst(MethodInsnNode call) {
    if (call.getOpcode() == INVOKESTATIC) {
      return CHANGING_FIRST_ARGUMENT.contains(call.name) && call.owner.startsWith("java/util/");
    }
    return CHANGING.matcher(call.name).matches() && HOLDER.matcher(call.owner).matches();
  }

  /** Whether it returns an element or a view of its receiver. */
  static boolean givesPart(MethodInsnNode call) {
    return GIVING_PART.contains(call.name) && call.owner.startsWith("java/util/");
  }

  /** Whether it gives another result in each run. */
  static boolean isUnrepeatable(MethodInsnNode call) {
    return call.owner.startsWith("java/")
        && (CLOCKS_AND_CHANCE.contains(call.name)
            || (call.name.equals("shuffle") && call.desc.equals("(Ljava/util/List;)V"))
            || (call.owner.endsWith("Random")
                && (call.name.equals("current")
                    || (call.name.equals("<init>") && call.desc.equals("()V")))));
  }
}
