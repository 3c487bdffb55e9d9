package dev.tactus.core.mend;

import dev.tactus.core.mend.jdk.PluginThreads;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is done to the instructions of one class.
 *
 * @param fields null for a library's class, which is refused nothing
 */
record ClassRules(Replacements replacements, @Nullable RefusedFields fields) {
  /** The members that a class names, and that one of its methods may need mending for. */
  Set<Member> affectedIn(ClassOutline type) {
    Member anyMethod = new Member(type.name, "", "");
    Set<Member> affected = new HashSet<>();
    for (Member named : type.namedMembers()) {
      if (!named.owner().isEmpty() && affect(anyMethod, named)) {
        affected.add(named);
      }
    }
    return affected;
  }

  /** Whether {@code method} needs mending because it names this member. */
  boolean affect(Member method, Member named) {
    return replacementOf(named) != null
        || goesParallel(named)
        || makesThreads(named)
        || isOpenHash(named)
        || objectionTo(method, named) != null;
  }

  Replacements.@Nullable Replacement replacementOf(Member call) {
    return replacements.of(
        returnsKeySetView(call)
            ? new Member("java/util/concurrent/ConcurrentHashMap", call.name(), call.descriptor())
            : call);
  }

  /** Only a {@code ConcurrentHashMap} has this method, so the call's owner extends that. */
  static boolean returnsKeySetView(Member call) {
    return call.name().equals("keySet") && call.descriptor().endsWith("/LinkedKeySet;");
  }

  /** Whether it makes something that {@link PluginThreads} must end. */
  static boolean makesThreads(Member call) {
    return switch (call.owner()) {
      case "java/util/concurrent/Executors" -> call.name().startsWith("new");
      case "java/lang/Thread",
          "java/util/Timer",
          "java/util/TimerTask",
          "java/util/concurrent/ThreadPoolExecutor",
          "java/util/concurrent/ScheduledThreadPoolExecutor",
          "java/util/concurrent/ForkJoinPool" ->
          call.isConstructor();
      default -> false;
    };
  }

  static boolean goesParallel(Member call) {
    return switch (call.name()) {
      case "parallel", "parallelStream" -> call.descriptor().startsWith("()Ljava/util/stream/");
      default -> call.owner().equals("java/util/stream/StreamSupport");
    };
  }

  /**
   * Whether the game asks for the hash of what may be an enum, or an object with no hash of its
   * own.
   */
  boolean isOpenHash(Member call) {
    if (fields == null || !call.name().startsWith("hash")) {
      return false;
    }
    return call.owner().equals("java/util/Objects")
        || (call.name().equals("hashCode")
            && call.descriptor().equals("()I")
            && !call.owner().equals("java/lang/String"));
  }

  /** Why a step can't run this method at all. Null if it can. */
  @Nullable String objectionTo(Member method) {
    return fields == null ? null : fields.lambdas().get(method);
  }

  /** Why {@code method} can't read this field or make this call in a step. Null if it can. */
  @Nullable String objectionTo(Member method, Member named) {
    if (fields == null) {
      return null;
    }
    boolean mayBeRefused = named.descriptor().startsWith("(") && !method.name().equals("hashCode");
    String reason = mayBeRefused ? RefusedCalls.reasonFor(named) : null;
    return reason == null
        ? fields.objectionTo(method, named)
        : "calls " + named + " in a room. " + reason;
  }
}
