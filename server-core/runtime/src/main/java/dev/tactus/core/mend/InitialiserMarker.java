package dev.tactus.core.mend;

import static org.objectweb.asm.Opcodes.ASM9;
import static org.objectweb.asm.Opcodes.ATHROW;
import static org.objectweb.asm.Opcodes.F_FULL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.V1_6;

import dev.tactus.core.mend.jdk.CurrentStep;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/**
 * Takes a static initialiser out of the step that sets it off. It runs for one room only, and
 * perhaps not in that room's replay, so it must not draw from the room's stream.
 */
final class InitialiserMarker extends MethodVisitor {
  private final Label start = new Label();
  private final boolean hasFrames;

  InitialiserMarker(MethodVisitor next, int classVersion) {
    super(ASM9, next);
    this.hasFrames = classVersion >= V1_6;
  }

  @Override
  public void visitCode() {
    super.visitCode();
    mark("enterInitialiser");
    super.visitLabel(start);
  }

  @Override
  public void visitInsn(int opcode) {
    if (opcode == RETURN) {
      mark("completeInitialiser");
    }
    super.visitInsn(opcode);
  }

  /** Adds a handler for whatever is thrown. It comes last, so the method's own go first. */
  @Override
  public void visitMaxs(int maxStack, int maxLocals) {
    Label handler = new Label();
    super.visitTryCatchBlock(start, handler, handler, null);
    super.visitLabel(handler);
    if (hasFrames) {
      super.visitFrame(F_FULL, 0, new Object[0], 1, new Object[] {"java/lang/Throwable"});
    }
    mark("exitInitialiser");
    super.visitInsn(ATHROW);
    super.visitMaxs(maxStack, maxLocals);
  }

  private void mark(String method) {
    super.visitMethodInsn(
        INVOKESTATIC, Type.getInternalName(CurrentStep.class), method, "()V", false);
  }
}
