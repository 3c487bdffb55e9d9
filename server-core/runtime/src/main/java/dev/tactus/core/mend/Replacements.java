package dev.tactus.core.mend;

import dev.tactus.core.mend.jdk.Chance;
import dev.tactus.core.mend.jdk.Defaults;
import dev.tactus.core.mend.jdk.LinkedCollectors;
import dev.tactus.core.mend.jdk.LinkedConcurrentMap;
import dev.tactus.core.mend.jdk.LinkedHashtable;
import dev.tactus.core.mend.jdk.LinkedIdentityMap;
import dev.tactus.core.mend.jdk.LinkedKeySet;
import dev.tactus.core.mend.jdk.LinkedMaps;
import dev.tactus.core.mend.jdk.LinkedSets;
import dev.tactus.core.mend.jdk.LinkedWeakMap;
import dev.tactus.core.mend.jdk.RoomCalendar;
import dev.tactus.core.mend.jdk.RoomClock;
import dev.tactus.core.mend.jdk.RoomRandom;
import dev.tactus.core.mend.jdk.RoomSecureRandom;
import dev.tactus.core.mend.jdk.RoomThreadRandom;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;

/** The table of what is mended: which of the JDK's classes and calls become what. */
final class Replacements {
  /** A call in place of another. {@code extra}, if there is one, gives it one more argument. */
  record Replacement(@Nullable Member extra, Member call, boolean isStatic) {}

  /** Classes that are final, so that a plugin's every mention of them is renamed. */
  static final Map<String, String> RENAMED =
      Map.of(
          "java/util/concurrent/ThreadLocalRandom", nameOf(RoomThreadRandom.class),
          "java/util/concurrent/ConcurrentHashMap$KeySetView", nameOf(LinkedKeySet.class));

  private static final Set<String> INEXACT_MATH =
      Set.of(
          "sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "exp",
          "expm1", "log", "log10", "log1p", "pow", "cbrt", "hypot");

  private static final String CLOCK = "Ljava/time/Clock;";
  private static final String TEXT = "Ljava/lang/String;";

  private final Map<String, String> subclasses = new HashMap<>();
  private final Map<Member, Replacement> calls = new HashMap<>();

  Replacements() {
    for (Class<?> subclass :
        List.of(
            LinkedHashMap.class,
            LinkedHashSet.class,
            LinkedConcurrentMap.class,
            LinkedHashtable.class,
            LinkedIdentityMap.class,
            LinkedWeakMap.class,
            RoomRandom.class,
            RoomSecureRandom.class,
            RoomCalendar.class)) {
      subclasses.put(nameOf(subclass.getSuperclass()), nameOf(subclass));
    }
    redirect(LinkedSets.class, "java/util/Set");
    redirect(LinkedMaps.class, "java/util/Map");
    redirect(LinkedCollectors.class, "java/util/stream/Collectors");
    redirect(LinkedKeySet.class, "java/util/Map", "java/util/concurrent/ConcurrentHashMap");
    redirect(
        RoomClock.class,
        "java/lang/System",
        "java/time/Instant",
        "java/time/Clock",
        "java/time/InstantSource");
    redirect(RoomCalendar.class, "java/util/Calendar", "java/util/GregorianCalendar");
    redirect(RoomSecureRandom.class, "java/security/SecureRandom");
    redirect(
        Chance.class,
        "java/lang/Math",
        "java/lang/StrictMath",
        "java/util/Collections",
        "java/util/UUID",
        "java/util/random/RandomGenerator",
        "java/util/random/RandomGeneratorFactory");
    redirect(Defaults.class, "java/lang/String", "java/time/ZoneId", "java/util/Locale");
    redirect(
        new Member("java/util/concurrent/ConcurrentMap", "keySet", "()Ljava/util/Set;"),
        staticOf(LinkedKeySet.class, "keySet", "(Ljava/util/Map;)Ljava/util/Set;"));
    redirect(
        new Member("java/lang/String", "formatted", "([Ljava/lang/Object;)" + TEXT),
        staticOf(Defaults.class, "format", "(" + TEXT + "[Ljava/lang/Object;)" + TEXT));
    redirect(
        new Member("java/util/TimeZone", "getDefault", "()Ljava/util/TimeZone;"),
        staticOf(Defaults.class, "timeZone", "()Ljava/util/TimeZone;"));
    addDefaultArguments();
  }

  /** Calls that get their overload with one more argument, which would have come from the node. */
  private void addDefaultArguments() {
    addArgument(
        staticOf(RoomClock.class, "currentTimeMillis", "()J"), "java/util/Date", "<init>", "()V");
    addArgument(
        staticOf(Chance.class, "seed", "()J"), "java/util/SplittableRandom", "<init>", "()V");

    Member locale = staticOf(Defaults.class, "getDefault", "()Ljava/util/Locale;");
    addArgument(locale, "java/lang/String", "toUpperCase", "()" + TEXT);
    addArgument(locale, "java/lang/String", "toLowerCase", "()" + TEXT);

    Member formatLocale = staticOf(Defaults.class, "formatLocale", "()Ljava/util/Locale;");
    addArgument(formatLocale, "java/text/SimpleDateFormat", "<init>", "(" + TEXT + ")V");
    addArgument(
        formatLocale,
        "java/time/format/DateTimeFormatter",
        "ofPattern",
        "(" + TEXT + ")Ljava/time/format/DateTimeFormatter;");
    for (String kind : List.of("", "Number", "Integer", "Percent", "Currency")) {
      addArgument(
          formatLocale,
          "java/text/NumberFormat",
          "get" + kind + "Instance",
          "()Ljava/text/NumberFormat;");
    }
    addArgument(
        staticOf(Defaults.class, "decimalSymbols", "()Ljava/text/DecimalFormatSymbols;"),
        "java/text/DecimalFormat",
        "<init>",
        "(" + TEXT + ")V");
  }

  /** What {@code new} makes in place of this class, and what a plugin's class extends instead. */
  String subclassOf(String type) {
    return subclasses.getOrDefault(type, type);
  }

  /** Null if the call stays as it is. */
  @Nullable Replacement of(Member call) {
    if (!call.owner().startsWith("java/")) {
      return null;
    }
    Replacement listed = calls.get(call);
    if (listed != null) {
      return listed;
    } else if (call.isConstructor() && subclasses.containsKey(call.owner())) {
      return new Replacement(
          null, new Member(subclassOf(call.owner()), call.name(), call.descriptor()), false);
    } else if (call.owner().equals("java/lang/Math") && INEXACT_MATH.contains(call.name())) {
      return new Replacement(
          null, new Member("java/lang/StrictMath", call.name(), call.descriptor()), true);
    }
    return call.name().equals("now") && call.owner().startsWith("java/time/")
        ? nowOnRoomClock(call)
        : null;
  }

  /**
   * Each of the date and time classes has {@code now()}, {@code now(zone)} and {@code now(clock)}.
   */
  private static @Nullable Replacement nowOnRoomClock(Member now) {
    String parameters = now.descriptor().substring(0, now.descriptor().indexOf(')') + 1);
    if (parameters.contains(CLOCK)) {
      return null;
    }
    return new Replacement(
        staticOf(
            RoomClock.class,
            parameters.equals("()") ? "systemDefaultZone" : "system",
            parameters + CLOCK),
        new Member(now.owner(), "now", "(" + CLOCK + ")" + Type.getReturnType(now.descriptor())),
        false);
  }

  /**
   * Each public static method of {@code holder} replaces the owners' method of that name and type.
   * If its first parameter is an owner, it replaces that one's instance method too.
   */
  private void redirect(Class<?> holder, String... owners) {
    for (Method method : holder.getDeclaredMethods()) {
      if (Modifier.isStatic(method.getModifiers()) && Modifier.isPublic(method.getModifiers())) {
        Member target = staticOf(holder, method.getName(), Type.getMethodDescriptor(method));
        for (String owner : owners) {
          redirect(new Member(owner, target.name(), target.descriptor()), target);
          String receiver = "(L" + owner + ";";
          if (target.descriptor().startsWith(receiver)) {
            redirect(
                new Member(
                    owner, target.name(), "(" + target.descriptor().substring(receiver.length())),
                target);
          }
        }
      }
    }
  }

  private void redirect(Member call, Member target) {
    calls.put(call, new Replacement(null, target, true));
  }

  private void addArgument(Member argument, String owner, String name, String descriptor) {
    String longer = descriptor.replace(")", Type.getReturnType(argument.descriptor()) + ")");
    calls.put(
        new Member(owner, name, descriptor),
        new Replacement(argument, new Member(owner, name, longer), false));
  }

  static Member staticOf(Class<?> holder, String name, String descriptor) {
    return new Member(nameOf(holder), name, descriptor);
  }

  private static String nameOf(Class<?> type) {
    return Type.getInternalName(type);
  }
}
