package dev.tactus.core.snapshot;

import java.lang.invoke.MethodHandle;
import java.lang.reflect.Constructor;
import java.util.stream.Stream;

/** What the JDK offers to serialization libraries. It is called by name, or javac would warn. */
final class SerialSupport {
  private SerialSupport() {}

  /** A constructor of {@code type} that runs only {@code inherited}, which is a superclass's. */
  static Constructor<?> constructor(Class<?> type, Constructor<?> inherited)
      throws ReflectiveOperationException {
    return inherited.getDeclaringClass() == type
        ? inherited
        : (Constructor<?>) call("newConstructorForSerialization", type, inherited);
  }

  /** The method that gives the object which a serial form stands for. */
  static MethodHandle readResolve(Class<?> serialForm) throws ReflectiveOperationException {
    return (MethodHandle) call("readResolveForSerialization", serialForm);
  }

  private static Object call(String method, Object... arguments)
      throws ReflectiveOperationException {
    Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
    return factory
        .getMethod(method, Stream.of(arguments).map(Object::getClass).toArray(Class<?>[]::new))
        .invoke(factory.getMethod("getReflectionFactory").invoke(null), arguments);
  }
}
