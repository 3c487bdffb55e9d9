package dev.tactus.core.mend.jdk;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.CallSite;
import java.lang.invoke.LambdaConversionException;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.TypeDescriptor;
import java.lang.runtime.ObjectMethods;

/** Links a mended class's lambdas and records, in place of the JDK's methods of the same names. */
public final class Bootstraps {
  private static final int FLAGS = 3;

  private Bootstraps() {}

  /** Every lambda becomes serializable, which is how a snapshot learns what it is made of. */
  public static CallSite metafactory(
      MethodHandles.Lookup caller,
      String name,
      MethodType factory,
      MethodType erased,
      MethodHandle target,
      MethodType exact)
      throws LambdaConversionException {
    return altMetafactory(caller, name, factory, erased, target, exact, 0);
  }

  public static CallSite altMetafactory(
      MethodHandles.Lookup caller, String name, MethodType factory, Object... arguments)
      throws LambdaConversionException {
    Object[] serializable = arguments.clone();
    serializable[FLAGS] = (Integer) arguments[FLAGS] | LambdaMetafactory.FLAG_SERIALIZABLE;
    return LambdaMetafactory.altMetafactory(caller, name, factory, serializable);
  }

  /** A record's hash takes an enum's from {@link Hashes}. */
  public static Object bootstrap(
      MethodHandles.Lookup caller,
      String name,
      TypeDescriptor type,
      Class<?> record,
      String names,
      MethodHandle... getters)
      throws Throwable {
    MethodHandle[] stable = getters.clone();
    for (int i = 0; i < stable.length; i++) {
      Class<?> component = stable[i].type().returnType();
      if (name.equals("hashCode") && (component.isEnum() || component.isInterface())) {
        MethodHandle hash =
            MethodHandles.lookup()
                .findStatic(Hashes.class, "hashCode", methodType(int.class, Object.class));
        stable[i] =
            MethodHandles.filterReturnValue(
                stable[i], hash.asType(methodType(int.class, component)));
      }
    }
    return ObjectMethods.bootstrap(caller, name, type, record, names, stable);
  }
}
