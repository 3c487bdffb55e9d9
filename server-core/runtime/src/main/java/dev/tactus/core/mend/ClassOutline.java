package dev.tactus.core.mend;

import static java.util.Objects.requireNonNullElse;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ASM9;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.INVOKEDYNAMIC;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * A class's methods and the members that they name, read without parsing any code. Most methods are
 * of no interest, and parsing them all would take most of a plugin's time to load.
 */
final class ClassOutline {
  private static final int FIELD_REFERENCE = 9;
  private static final int INTERFACE_METHOD_REFERENCE = 11;
  private static final int CALL_SITE = 18;

  /**
   * Judges an instruction that names a member. An {@code invokedynamic} names one with no owner.
   */
  interface Use {
    boolean test(int opcode, Member named);
  }

  /** One of the class's methods. Compared by identity. */
  final class Method {
    final Member id;
    final int access;
    private final int start;
    private final int end;
    private @Nullable MethodNode code;

    private Method(Member id, int access, int start, int end) {
      this.id = id;
      this.access = access;
      this.start = start;
      this.end = end;
    }

    boolean isStatic() {
      return (access & ACC_STATIC) != 0;
    }

    boolean takesNothing() {
      return id.descriptor().startsWith("()");
    }

    /** Misses no instruction, but may mistake other bytes for one. */
    boolean mayHave(Use use) {
      for (int at = start; at < end - 2; at++) {
        int opcode = bytes[at] & 0xFF;
        if (opcode >= GETSTATIC && opcode <= INVOKEDYNAMIC) {
          Member named = memberAt(reader.readUnsignedShort(at + 1));
          if (named != null && use.test(opcode, named)) {
            return true;
          }
        }
      }
      return false;
    }

    MethodNode code() {
      if (code == null) {
        code = parse(this);
      }
      return code;
    }

    String placeOf(AbstractInsnNode instruction) {
      AbstractInsnNode at = instruction;
      while (at != null && !(at instanceof LineNumberNode)) {
        at = at.getPrevious();
      }
      return ClassOutline.placeOf(source, at instanceof LineNumberNode number ? number.line : 0);
    }
  }

  final ClassReader reader;
  final String name;
  final List<Method> methods = new ArrayList<>();

  /** Each field's access flags. */
  final Map<Member, Integer> fields = new HashMap<>();

  private final byte[] bytes;
  private final char[] buffer;
  private final @Nullable Member[] members;
  private String source;

  /** The offsets are those of chapter 4 of the JVM's specification. */
  ClassOutline(byte[] bytes) {
    this.bytes = bytes;
    this.reader = new ClassReader(bytes);
    this.name = reader.getClassName();
    this.source = name;
    this.buffer = new char[reader.getMaxStringLength()];
    this.members = new Member[reader.getItemCount()];
    int fieldTable = reader.header + 8 + 2 * reader.readUnsignedShort(reader.header + 6);
    readTable(readTable(fieldTable, false), true);
  }

  /** Reads the fields or the methods, and returns where they end. */
  private int readTable(int table, boolean isOfMethods) {
    int at = table + 2;
    for (int left = reader.readUnsignedShort(table); left > 0; left--) {
      int access = reader.readUnsignedShort(at);
      Member id =
          new Member(name, reader.readUTF8(at + 2, buffer), reader.readUTF8(at + 4, buffer));
      int attributes = reader.readUnsignedShort(at + 6);
      int code = 0;
      for (at += 8; attributes > 0; attributes--) {
        code = reader.readUTF8(at, buffer).equals("Code") ? at + 14 : code;
        at += 6 + reader.readInt(at + 2);
      }
      if (isOfMethods) {
        methods.add(new Method(id, access, code, code == 0 ? 0 : code + reader.readInt(code - 4)));
      } else {
        fields.put(id, access);
      }
    }
    return at;
  }

  /** Null unless the constant pool has a field, a method or a call site there. */
  @Nullable Member memberAt(int index) {
    int item = index < members.length ? reader.getItem(index) : 0;
    if (item == 0 || members[index] != null) {
      return item == 0 ? null : members[index];
    }
    int tag = bytes[item - 1];
    if (tag == CALL_SITE || (tag >= FIELD_REFERENCE && tag <= INTERFACE_METHOD_REFERENCE)) {
      int nameAndType = reader.getItem(reader.readUnsignedShort(item + 2));
      members[index] =
          new Member(
              tag == CALL_SITE ? "" : reader.readClass(item, buffer),
              reader.readUTF8(nameAndType, buffer),
              reader.readUTF8(nameAndType + 2, buffer));
    }
    return members[index];
  }

  /** Every member that the class names, in code or in a method reference. */
  List<Member> namedMembers() {
    List<Member> named = new ArrayList<>();
    for (int index = 1; index < members.length; index++) {
      Member member = memberAt(index);
      if (member != null) {
        named.add(member);
      }
    }
    return named;
  }

  /** Its superclass and its interfaces. */
  List<String> parents() {
    List<String> parents = new ArrayList<>(List.of(reader.getInterfaces()));
    parents.add(reader.getSuperName());
    return parents;
  }

  private MethodNode parse(Method wanted) {
    MethodNode code =
        new MethodNode(wanted.access, wanted.id.name(), wanted.id.descriptor(), null, null);
    reader.accept(
        new ClassVisitor(ASM9) {
          @Override
          public void visitSource(@Nullable String file, @Nullable String debug) {
            source = requireNonNullElse(file, source);
          }

          @Override
          public @Nullable MethodVisitor visitMethod(
              int access,
              String method,
              String descriptor,
              @Nullable String signature,
              String @Nullable [] exceptions) {
            return method.equals(code.name) && descriptor.equals(code.desc) ? code : null;
          }
        },
        ClassReader.SKIP_FRAMES);
    return code;
  }

  static String placeOf(String source, int line) {
    return line == 0 ? source : source + ":" + line;
  }
}
