package dev.tactus.core.mend;

import static dev.tactus.core.mend.Flow.PLAIN;
import static java.util.Objects.requireNonNull;
import static org.objectweb.asm.Opcodes.ASM9;
import static org.objectweb.asm.Opcodes.GETFIELD;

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

/**
 * Follows the values in one method, to learn what it does with shared fields and with its own
 * parameters. Each of those is a root, and an element or a field of a root's value has that root
 * too.
 */
final class Effects extends Interpreter<Flow> {

  private static final Integer THIS = 0;

  /** Where each root is changed. */
  final Map<Object, AbstractInsnNode> changed = new LinkedHashMap<>();

  /** Where each root is given a value that comes from a clock or from chance. */
  final Map<Object, AbstractInsnNode> madeUnrepeatable = new LinkedHashMap<>();

  /** The roots whose values affect more than themselves. A meter's doesn't. */
  final Set<Object> used = new HashSet<>();

  /** What the method puts in the fields of objects that aren't shared. */
  final Map<Member, Flow> kept = new LinkedHashMap<>();

  /** The roots of the copies whose elements it replaces, as a deep copy does. */
  private final Set<Object> recopied = new HashSet<>();

  private final Set<Object> filled = new HashSet<>();
  private final Map<Member, Flow> held;
  private Flow constructed = PLAIN;
  private final BasicInterpreter types = new BasicInterpreter();
  private final Program program;
  private final Method method;
  private final Function<Method, Effects> ofOther;
  private int parameters;

  /**
   * @param ofOther gives the effects of another of the game's methods
   * @param held the fields that always hold a shared value, though they aren't shared themselves
   */
  Effects(
      Program program, Method method, Function<Method, Effects> ofOther, Map<Member, Flow> held) {
    super(ASM9);
    this.program = program;
    this.method = method;
    this.ofOther = ofOther;
    this.held = held;
  }

  /** Changes count only in the last pass, when the values of all paths have been merged. */
  void find() {
    MethodNode code = method.code();
    try {
      Frame<Flow>[] frames = new Analysis().analyze(method.id.owner(), code);
      changed.clear();
      madeUnrepeatable.clear();
      kept.clear();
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
    return Flow.of(parameters++).sized(type.getSize());
  }

  @Override
  public @Nullable Flow newOperation(AbstractInsnNode at) throws AnalyzerException {
    return typed(
        at instanceof FieldInsnNode access ? read(access, PLAIN) : PLAIN, types.newOperation(at));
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
    Flow result = keepsLeft ? left.element() : right;
    if (keepsLeft) {
      use(right);
    }
    if (type == null) {
      use(result);
    }
    return typed(result.unrepeatableIf(left.isUnrepeatable() || right.isUnrepeatable()), type);
  }

  @Override
  public @Nullable Flow ternaryOperation(AbstractInsnNode at, Flow array, Flow index, Flow value) {
    use(index);
    store(at, array, value);
    return null;
  }

  @Override
  public @Nullable Flow naryOperation(AbstractInsnNode at, List<? extends Flow> values)
      throws AnalyzerException {
    Flow result = PLAIN;
    boolean isUnrepeatable = false;
    if (at instanceof MethodInsnNode call) {
      result = Flow.of(program.fieldReturnedBy(Member.of(call)));
      isUnrepeatable = JdkCalls.isUnrepeatable(Member.of(call));
    }
    for (Flow value : values) {
      isUnrepeatable |= value.isUnrepeatable();
    }
    for (int position = 0; position < values.size(); position++) {
      Flow value = values.get(position);
      Flow passedOn = value.root() == null ? PLAIN : pass(at, value, position, isUnrepeatable);
      if (result.root() == null) {
        result = passedOn;
      } else {
        use(passedOn);
      }
    }
    constructed = result.readFrom("").unrepeatableIf(isUnrepeatable);
    return typed(constructed, types.naryOperation(at, List.of()));
  }

  /** Notes what a call does with one argument, and returns what of it is in the call's result. */
  private Flow pass(AbstractInsnNode at, Flow value, int position, boolean isUnrepeatable) {
    List<Method> targets = program.targetsOf(at);
    boolean changes = changes(at, targets, position);
    if (changes) {
      store(at, value, PLAIN.unrepeatableIf(isUnrepeatable));
    }
    if (at instanceof MethodInsnNode call && targets.isEmpty()) {
      if (position == 0 && changesElements(call)) {
        store(at, value.element(), PLAIN);
      }
      if (JdkCalls.copies(call, position)) {
        return value.as(Flow.Part.SHALLOW_COPY);
      } else if (position == 0 && JdkCalls.givesView(call)) {
        return value;
      } else if (position == 0 && JdkCalls.givesElement(call)) {
        return value.element();
      }
    }
    if (!changes || isUsedLater(at, targets, position)) {
      use(value);
      return PLAIN;
    }
    return at instanceof MethodInsnNode call && !call.name.equals("<init>")
        ? value.element()
        : PLAIN;
  }

  /** Whether it hands each element to a lambda that changes it, as {@code forEach} may. */
  private boolean changesElements(MethodInsnNode call) {
    if (JdkCalls.visitsElements(call)
        && Fills.before(call) instanceof InvokeDynamicInsnNode lambda) {
      int element = Type.getArgumentCount(lambda.desc) + (call.desc.contains("BiConsumer") ? 1 : 0);
      return changes(lambda, program.targetsOf(lambda), element);
    }
    return false;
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
    boolean isSame = known.hasOriginOf(other);
    if (!isSame) {
      use(known);
      use(other);
    }
    return (isSame ? known : PLAIN)
        .sized(Math.min(known.getSize(), other.getSize()))
        .unrepeatableIf(known.isUnrepeatable() || other.isUnrepeatable());
  }

  private Flow read(FieldInsnNode access, Flow holder) {
    Member shared = program.sharedField(Member.of(access));
    Flow value =
        shared != null
            ? Flow.of(shared)
            : held.getOrDefault(Member.of(access), isThis(holder) ? Flow.of(access.name) : holder);
    return value.readFrom(access.name);
  }

  private Flow write(FieldInsnNode access, Flow holder, Flow value) {
    Member shared = program.sharedField(Member.of(access));
    if (shared != null) {
      store(access, Flow.of(shared), value);
      return PLAIN;
    }
    boolean isOfShared =
        value.root() instanceof Member
            && access.desc.length() > 1
            && !recopied.contains(value.root());
    kept.merge(
        Member.of(access),
        isOfShared ? value : PLAIN,
        (one, other) -> one.hasOriginOf(other) ? one : PLAIN);
    if (isThis(holder) && value.root() != null && method.id.isConstructor()) {
      if (!isOfShared) {
        keep(access, value);
      }
    } else if (holder.root() instanceof Member || !isCaching(access, holder, value)) {
      store(access, holder, value);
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
      store(field, value, PLAIN);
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

  private void store(AbstractInsnNode at, Flow target, Flow value) {
    Object root = target.root();
    if (root == null || !root.equals(value.root())) {
      use(value);
    }
    if (root == null || (target.part() == Flow.Part.ELEMENT_OF_COPY && recopied.contains(root))) {
      return;
    } else if (target.part() == Flow.Part.SHALLOW_COPY) {
      use(target);
      if (JdkCalls.replacesElements(at)) {
        recopied.add(root);
      }
      return;
    }
    if (new Fills(program, method).isFill(at, root)) {
      filled.add(root);
    } else if (!(filled.contains(root) && JdkCalls.evicts(at))) {
      changed.putIfAbsent(root, at);
      changed.putIfAbsent(requireNonNull(objectOf(root)), at);
    }
    if (value.isUnrepeatable()) {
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

  /** A constructor returns nothing, so this gives its result to the new object on the stack. */
  private final class Analysis extends Analyzer<Flow> {
    Analysis() {
      super(Effects.this);
    }

    @Override
    protected Frame<Flow> newFrame(int locals, int stack) {
      return new Frame<>(locals, stack) {
        @Override
        public void execute(AbstractInsnNode at, Interpreter<Flow> interpreter)
            throws AnalyzerException {
          super.execute(at, interpreter);
          if (at instanceof MethodInsnNode call
              && call.name.equals("<init>")
              && getStackSize() > 0) {
            setStack(getStackSize() - 1, constructed.sized(getStack(getStackSize() - 1).getSize()));
          }
        }
      };
    }

    @Override
    protected Frame<Flow> newFrame(Frame<? extends Flow> other) {
      return newFrame(other.getLocals(), other.getMaxStackSize()).init(other);
    }
  }
}
