package dev.tactus.core.mend;

import static java.util.Objects.requireNonNull;
import static org.objectweb.asm.Opcodes.ASM9;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.NEW;

import dev.tactus.core.mend.ClassOutline.Method;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;
import org.objectweb.asm.tree.analysis.Interpreter;
import org.objectweb.asm.tree.analysis.Value;

/**
 * Follows the values in one method, to learn what it does with shared fields and with its own
 * parameters. Each of those is a root, and an element or a field of a root's value has that root
 * too.
 */
final class Effects extends Interpreter<Effects.Flow> {
  /**
   * A value in the method.
   *
   * @param root a shared field's {@link Member}, a parameter's position, or the name of a field of
   *     {@code this}
   * @param field the name of the last field through which it was read
   * @param isUnrepeatable whether it comes from a clock or from chance
   */
  record Flow(int getSize, @Nullable Object root, String field, boolean isUnrepeatable)
      implements Value {
    Flow sized(int size) {
      return size == getSize ? this : new Flow(size, root, field, isUnrepeatable);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Flow flow
          && getSize == flow.getSize
          && Objects.equals(root, flow.root)
          && isUnrepeatable == flow.isUnrepeatable;
    }

    @Override
    public int hashCode() {
      return Objects.hashCode(root);
    }
  }

  private static final Integer THIS = 0;
  private static final Flow PLAIN = new Flow(1, null, "", false);
  private static final Flow UNREPEATABLE = new Flow(1, null, "", true);

  /** Where each root is changed. */
  final Map<Object, AbstractInsnNode> changed = new LinkedHashMap<>();

  /** Where each root is given a value that comes from a clock or from chance. */
  final Map<Object, AbstractInsnNode> madeUnrepeatable = new LinkedHashMap<>();

  /** The roots whose values affect more than themselves. A meter's doesn't. */
  final Set<Object> used = new HashSet<>();

  private final BasicInterpreter types = new BasicInterpreter();
  private final Program program;
  private final Method method;
  private final Function<Method, Effects> ofOther;
  private int parameters;

  /** {@code ofOther} gives the effects of another of the game's methods. */
  Effects(Program program, Method method, Function<Method, Effects> ofOther) {
    super(ASM9);
    this.program = program;
    this.method = method;
    this.ofOther = ofOther;
  }

  /** Changes count only in the last pass, when the values of all paths have been merged. */
  void find() {
    MethodNode code = method.code();
    try {
      Frame<Flow>[] frames = new Analyzer<>(this).analyze(method.id.owner(), code);
      changed.clear();
      madeUnrepeatable.clear();
      for (int i = 0; i < frames.length; i++) {
        if (frames[i] != null && code.instructions.get(i).getOpcode() >= 0) {
          frames[i].execute(code.instructions.get(i), this);
        }
      }
    } catch (AnalyzerException invalid) {
      throw new ClassFormatError(method.id + " is not valid: " + invalid.getMessage());
    }
  }

  @Override
  public @Nullable Flow newValue(@Nullable Type type) {
    return Type.VOID_TYPE.equals(type) ? null : PLAIN.sized(type == null ? 1 : type.getSize());
  }

  @Override
  public Flow newParameterValue(boolean isInstanceMethod, int local, Type type) {
    return new Flow(type.getSize(), parameters++, "", false);
  }

  @Override
  public @Nullable Flow newOperation(AbstractInsnNode at) throws AnalyzerException {
    Flow made = PLAIN;
    if (at instanceof FieldInsnNode read) {
      made = read(read, PLAIN);
    } else if (at.getOpcode() == NEW
        && at.getNext().getNext() instanceof MethodInsnNode constructor
        && JdkCalls.isUnrepeatable(Member.of(constructor))) {
      made = UNREPEATABLE;
    }
    return typed(made, types.newOperation(at));
  }

  @Override
  public Flow copyOperation(AbstractInsnNode at, Flow value) {
    return value;
  }

  @Override
  public @Nullable Flow unaryOperation(AbstractInsnNode at, Flow value) throws AnalyzerException {
    BasicValue type = types.unaryOperation(at, BasicValue.UNINITIALIZED_VALUE);
    if (at instanceof FieldInsnNode field) {
      return typed(
          at.getOpcode() == GETFIELD ? read(field, value) : write(field, PLAIN, value), type);
    }
    int opcode = at.getOpcode();
    boolean makesArray = opcode == Opcodes.NEWARRAY || opcode == Opcodes.ANEWARRAY;
    if (makesArray
        || (type == null && opcode != Opcodes.MONITORENTER && opcode != Opcodes.MONITOREXIT)) {
      use(value);
    }
    return typed(makesArray ? PLAIN : value, type);
  }

  @Override
  public @Nullable Flow binaryOperation(AbstractInsnNode at, Flow left, Flow right)
      throws AnalyzerException {
    BasicValue type =
        types.binaryOperation(at, BasicValue.UNINITIALIZED_VALUE, BasicValue.UNINITIALIZED_VALUE);
    if (at instanceof FieldInsnNode field) {
      return typed(write(field, left, right), type);
    }
    // The result has one root, so the other counts as used.
    boolean keepsLeft = left.root() != null || at.getOpcode() == Opcodes.AALOAD;
    Flow kept = keepsLeft ? left : right;
    if (keepsLeft) {
      use(right);
    }
    if (type == null) {
      use(kept);
    }
    return typed(
        new Flow(1, kept.root(), kept.field(), left.isUnrepeatable() || right.isUnrepeatable()),
        type);
  }

  @Override
  public @Nullable Flow ternaryOperation(AbstractInsnNode at, Flow array, Flow index, Flow value) {
    use(index);
    store(at, array.root(), value);
    return null;
  }

  @Override
  public @Nullable Flow naryOperation(AbstractInsnNode at, List<? extends Flow> values)
      throws AnalyzerException {
    BasicValue type = types.naryOperation(at, List.of());
    boolean isUnrepeatable =
        at instanceof MethodInsnNode call && JdkCalls.isUnrepeatable(Member.of(call));
    for (Flow value : values) {
      isUnrepeatable |= value.isUnrepeatable();
    }
    Flow given = isUnrepeatable ? UNREPEATABLE : PLAIN;
    Object root =
        at instanceof MethodInsnNode call ? program.fieldReturnedBy(Member.of(call)) : null;
    for (int position = 0; position < values.size(); position++) {
      Flow value = values.get(position);
      if (value.root() != null) {
        List<Method> targets = program.targetsOf(at);
        boolean changes = changes(at, targets, position);
        if (changes) {
          store(at, value.root(), given);
        }
        boolean givesPart =
            position == 0 && at instanceof MethodInsnNode call && JdkCalls.givesPart(call);
        if (root == null && (changes || givesPart) && !isUsedLater(at, targets, position)) {
          root = at instanceof MethodInsnNode ? value.root() : null;
          continue;
        }
      }
      use(value);
    }
    return typed(new Flow(1, root, "", isUnrepeatable), type);
  }

  /** One override of many is no proof, since the shared object may be of another class. */
  private boolean changes(AbstractInsnNode at, List<Method> targets, int position) {
    if (targets.isEmpty()) {
      return position == 0 && at instanceof MethodInsnNode call && JdkCalls.changesFirst(call);
    }
    return targets.stream().allMatch(target -> ofOther.apply(target).changed.containsKey(position));
  }

  /**
   * A lambda or a constructor keeps its argument, so its result doesn't show whether that is used.
   */
  private boolean isUsedLater(AbstractInsnNode at, List<Method> targets, int position) {
    return targets.stream()
        .anyMatch(
            target ->
                (at instanceof InvokeDynamicInsnNode || target.id.isConstructor())
                    && ofOther.apply(target).used.contains(position));
  }

  @Override
  public void returnOperation(AbstractInsnNode at, Flow value, Flow expected) {}

  /** A value has a root only if it has that on every path, so that a placeholder isn't blamed. */
  @Override
  public Flow merge(Flow known, Flow other) {
    boolean isSame = Objects.equals(known.root(), other.root());
    if (!isSame) {
      use(known);
      use(other);
    }
    return new Flow(
        Math.min(known.getSize(), other.getSize()),
        isSame ? known.root() : null,
        known.field(),
        known.isUnrepeatable() || other.isUnrepeatable());
  }

  private Flow read(FieldInsnNode access, Flow holder) {
    Object root = program.sharedField(Member.of(access));
    if (root == null) {
      root = isThis(holder) ? access.name : holder.root();
    }
    return new Flow(1, root, access.name, holder.isUnrepeatable());
  }

  private Flow write(FieldInsnNode access, Flow holder, Flow value) {
    Member shared = program.sharedField(Member.of(access));
    if (shared != null) {
      store(access, shared, value);
    } else if (isThis(holder) && value.root() != null && method.id.isConstructor()) {
      keep(access, value);
    } else if (holder.root() instanceof Member || !isCaching(access, holder, value)) {
      store(access, holder.root(), value);
    }
    return PLAIN;
  }

  /** An object that sets a field from its other fields is taken to be caching. */
  private boolean isCaching(FieldInsnNode access, Flow holder, Flow value) {
    return value.root() == null
        || (Objects.equals(objectOf(value.root()), objectOf(holder.root()))
            && !value.field().equals(access.name));
  }

  /** What a room does with a field that only its constructor sets, it does with that value. */
  private void keep(FieldInsnNode field, Flow value) {
    List<Method> others =
        program.methodsOfRoom(method.id.owner()).stream()
            .filter(other -> !other.id.isConstructor())
            .toList();
    if (others.stream()
            .noneMatch(
                other ->
                    other.mayHave(
                        (opcode, named) ->
                            opcode == Opcodes.PUTFIELD && named.name().equals(field.name)))
        && others.stream()
            .anyMatch(other -> ofOther.apply(other).changed.containsKey(field.name))) {
      store(field, value.root(), PLAIN);
      if (others.stream().noneMatch(other -> ofOther.apply(other).used.contains(field.name))) {
        return;
      }
    }
    use(value);
  }

  private boolean isThis(Flow value) {
    return !method.isStatic() && THIS.equals(value.root());
  }

  private static @Nullable Object objectOf(@Nullable Object root) {
    return root instanceof String ? THIS : root;
  }

  private void store(AbstractInsnNode at, @Nullable Object root, Flow value) {
    if (root == null || !root.equals(value.root())) {
      use(value);
    }
    if (root != null && !Fills.isFill(method, at)) {
      changed.putIfAbsent(root, at);
      changed.putIfAbsent(requireNonNull(objectOf(root)), at);
    }
    if (root != null && value.isUnrepeatable()) {
      madeUnrepeatable.putIfAbsent(root, at);
    }
  }

  private void use(Flow value) {
    if (value.root() != null) {
      used.add(value.root());
      used.add(requireNonNull(objectOf(value.root())));
    }
  }

  private static @Nullable Flow typed(Flow value, @Nullable BasicValue type) {
    return type == null ? null : value.sized(type.getSize());
  }
}
