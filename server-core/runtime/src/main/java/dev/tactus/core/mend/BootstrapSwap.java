package dev.tactus.core.mend;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tactus.core.mend.jdk.Bootstraps;
import java.nio.ByteBuffer;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Type;

/**
 * Has {@link Bootstraps} link a class's lambdas and records. Most classes need nothing else, so
 * this only changes a name in the constant pool, which no other part of a class file has an offset
 * into.
 */
final class BootstrapSwap {
  private static final int CLASS = 7;
  private static final Set<String> OLD = Set.of(Program.LAMBDAS, "java/lang/runtime/ObjectMethods");
  private static final byte[] NAME = Type.getInternalName(Bootstraps.class).getBytes(UTF_8);

  private BootstrapSwap() {}

  static byte[] applyTo(byte[] classFile) {
    ClassReader reader = new ClassReader(classFile);
    char[] buffer = new char[reader.getMaxStringLength()];
    for (int index = 1; index < reader.getItemCount(); index++) {
      int item = reader.getItem(index);
      if (item != 0
          && classFile[item - 1] == CLASS
          && OLD.contains(reader.readUTF8(item, buffer))) {
        int start = reader.getItem(reader.readUnsignedShort(item));
        int end = start + Short.BYTES + reader.readUnsignedShort(start);
        return applyTo(
            ByteBuffer.allocate(start + Short.BYTES + NAME.length + classFile.length - end)
                .put(classFile, 0, start)
                .putShort((short) NAME.length)
                .put(NAME)
                .put(classFile, end, classFile.length - end)
                .array());
      }
    }
    return classFile;
  }
}
