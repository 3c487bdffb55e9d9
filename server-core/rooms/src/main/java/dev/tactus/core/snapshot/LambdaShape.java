package dev.tactus.core.snapshot;

import static java.lang.invoke.MethodType.methodType;
import static java.util.Objects.requireNonNull;

import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * A lambda or method reference of the game's, which the mender has made serializable. The parts are
 * a description of its code, and then what it has captured.
 */
final class LambdaShape extends Shape {
  private static final String LOOKUP_CLASS = "Tactus$Lookup";

  private final Shapes shapes;
  private final Map<List<String>, String> names = new ConcurrentHashMap<>();
  private final Map<Class<?>, List<StableNames.Code>> bodies = new ConcurrentHashMap<>();
  private final Map<String, MethodHandle> factories = new ConcurrentHashMap<>();

  LambdaShape(Shapes shapes) {
    super("lambda", Object.class);
    this.shapes = shapes;
  }

  @Override
  @Nullable Object[] partsOf(Object object) throws ReflectiveOperationException {
    SerializedLambda lambda = serialized(object);
    @Nullable Object[] parts = new Object[1 + lambda.getCapturedArgCount()];
    parts[0] =
        String.join(
            " ",
            stableName(lambda.getCapturingClass()),
            lambda.getFunctionalInterfaceClass(),
            lambda.getFunctionalInterfaceMethodName(),
            lambda.getFunctionalInterfaceMethodSignature(),
            lambda.getInstantiatedMethodType(),
            Integer.toString(lambda.getImplMethodKind()),
            stableName(lambda.getImplClass()),
            stableName(lambda.getImplClass(), lambda.getImplMethodName()),
            lambda.getImplMethodSignature());
    for (int i = 1; i < parts.length; i++) {
      parts[i] = lambda.getCapturedArg(i - 1);
    }
    return parts;
  }

  private static SerializedLambda serialized(Object lambda) throws ReflectiveOperationException {
    if (lambda instanceof SerializedLambda replaced) {
      return replaced;
    }
    Method writeReplace = lambda.getClass().getDeclaredMethod("writeReplace");
    writeReplace.setAccessible(true);
    return (SerializedLambda) writeReplace.invoke(lambda);
  }

  private String stableName(String type) {
    return names.computeIfAbsent(
        List.of(type), key -> StableNames.ofClass(ownerOf(type)).replace('.', '/'));
  }

  private String stableName(String type, String method) {
    return names.computeIfAbsent(
        List.of(type, method), key -> StableNames.of(method, bodiesOf(ownerOf(type))));
  }

  private String actualName(Class<?> owner, String stableName) {
    return StableNames.find(stableName, bodiesOf(owner))
        .orElseThrow(
            () ->
                new SnapshotException(
                    "it isn't certain which lambda of " + owner.getName() + " it holds"));
  }

  private List<StableNames.Code> bodiesOf(Class<?> owner) {
    return bodies.computeIfAbsent(owner, StableNames::lambdasOf);
  }

  private Class<?> ownerOf(String internalName) {
    return shapes.load(internalName.replace('/', '.'));
  }

  @Override
  Object create(@Nullable Object[] parts) throws Throwable {
    String code = (String) requireNonNull(parts[0]);
    MethodHandle factory = factories.get(code + parts.length);
    if (factory == null) {
      factory = link(code.split(" ", -1), parts.length - 1);
      factories.put(code + parts.length, factory);
    }
    return factory.invokeWithArguments(Arrays.copyOfRange(parts, 1, parts.length));
  }

  /** Does what the lambda's own call site did. */
  private MethodHandle link(String[] code, int captured) throws Throwable {
    Class<?> maker = ownerOf(code[0]);
    ClassLoader loader = maker.getClassLoader();
    Lookup lookup = fullLookupIn(maker);
    Class<?> owner = ownerOf(code[6]);
    String name = actualName(owner, code[7]);
    MethodType signature = MethodType.fromMethodDescriptorString(code[8], loader);
    MethodHandle body =
        switch (Integer.parseInt(code[5])) {
          case MethodHandleInfo.REF_invokeStatic -> lookup.findStatic(owner, name, signature);
          case MethodHandleInfo.REF_newInvokeSpecial -> lookup.findConstructor(owner, signature);
          case MethodHandleInfo.REF_invokeSpecial ->
              lookup.findSpecial(owner, name, signature, maker);
          default -> lookup.findVirtual(owner, name, signature);
        };
    return LambdaMetafactory.altMetafactory(
            lookup,
            code[2],
            methodType(ownerOf(code[1]), body.type().parameterList().subList(0, captured)),
            MethodType.fromMethodDescriptorString(code[3], loader),
            body,
            MethodType.fromMethodDescriptorString(code[4], loader),
            LambdaMetafactory.FLAG_SERIALIZABLE)
        .getTarget();
  }

  /** Only a class of the same loader can have the access that linking takes, so this adds one. */
  private static Lookup fullLookupIn(Class<?> maker) throws Throwable {
    Lookup outside = MethodHandles.privateLookupIn(maker, MethodHandles.lookup());
    if (outside.hasFullPrivilegeAccess()) {
      return outside;
    }
    String name = maker.getName().replaceFirst("[^.]+$", "") + LOOKUP_CLASS;
    Class<?> insider;
    try {
      insider = outside.defineClass(classThatGivesItsLookup(name));
    } catch (LinkageError definedAlready) {
      insider = outside.findClass(name);
    }
    Lookup inside =
        (Lookup) outside.findStatic(insider, "lookup", methodType(Lookup.class)).invoke();
    return MethodHandles.privateLookupIn(maker, inside);
  }

  private static byte[] classThatGivesItsLookup(String name) {
    String signature = methodType(Lookup.class).toMethodDescriptorString();
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    writer.visit(
        Opcodes.V17, Opcodes.ACC_SYNTHETIC, name.replace('.', '/'), null, "java/lang/Object", null);
    MethodVisitor method = writer.visitMethod(Opcodes.ACC_STATIC, "lookup", signature, null, null);
    method.visitMethodInsn(
        Opcodes.INVOKESTATIC,
        Type.getInternalName(MethodHandles.class),
        "lookup",
        signature,
        false);
    method.visitInsn(Opcodes.ARETURN);
    method.visitMaxs(0, 0);
    return writer.toByteArray();
  }
}
