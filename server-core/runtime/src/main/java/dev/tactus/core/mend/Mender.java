package dev.tactus.core.mend;

import static org.objectweb.asm.Opcodes.ASM9;
import static org.objectweb.asm.Opcodes.INVOKEDYNAMIC;

import java.io.IOException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.random.RandomGeneratorFactory;
import java.util.stream.Collectors;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.SimpleRemapper;

/** Mends the classes of one build of a plugin. Safe on any thread. */
final class Mender {
  private static final Replacements REPLACEMENTS = new Replacements();

  static {
    // Java 17 looks for its generators once, through the context loader, and a plugin's finds none.
    long unused = RandomGeneratorFactory.all().count();
  }

  private final GamePackages game;
  private final ClassRules forGame;
  private final ClassRules forLibraries = new ClassRules(REPLACEMENTS, null);

  /**
   * Reads the game's own classes under {@code roots}, to find the state that its rooms would share.
   */
  Mender(ClassFiles files, List<URL> roots, Set<String> extensions) throws IOException {
    Set<String> singletons =
        extensions.stream().map(name -> name.replace('.', '/')).collect(Collectors.toSet());
    this.game = GamePackages.around(singletons);
    this.forGame =
        new ClassRules(
            REPLACEMENTS,
            SharedState.in(new Program(files.under(roots, game::contains), singletons)));
  }

  /** Throws a {@link ClassFormatError} that names the class if it can't be read or rewritten. */
  byte[] mend(String name, byte[] classFile) {
    try {
      return withMendedMethods(classFile);
    } catch (RuntimeException unfit) {
      throw new ClassFormatError(name + " can't be mended: " + unfit);
    }
  }

  private byte[] withMendedMethods(byte[] classFile) {
    ClassOutline type = new ClassOutline(classFile);
    ClassRules rules = game.contains(type.name) ? forGame : forLibraries;
    boolean renames = mentionsRenamed(classFile);
    Set<Member> methods = new HashSet<>();
    Set<Member> affected = rules.affectedIn(type);
    for (ClassOutline.Method method : type.methods) {
      if (renames
          || method.id.name().equals("<clinit>")
          || rules.objectionTo(method.id) != null
          || method.mayHave(
              (opcode, named) ->
                  opcode == INVOKEDYNAMIC ? isMendedCallSite(named) : affected.contains(named))) {
        methods.add(method.id);
      }
    }
    if (methods.isEmpty() && !renames) {
      return classFile;
    }
    ClassWriter writer = new ClassWriter(type.reader, 0);
    ClassVisitor mender = new ClassMender(writer, rules, methods::contains);
    type.reader.accept(
        renames
            ? new ClassRemapper(mender, new SimpleRemapper(ASM9, Replacements.RENAMED))
            : mender,
        0);
    return writer.toByteArray();
  }

  /** Whether it may make a lambda, which returns an interface, or be a record's hash. */
  private static boolean isMendedCallSite(Member site) {
    return site.name().equals("hashCode")
        || (site.descriptor().endsWith(";") && !site.descriptor().endsWith(")Ljava/lang/String;"));
  }

  /** Renaming is slow, and few classes need it. */
  private static boolean mentionsRenamed(byte[] classFile) {
    String text = new String(classFile, StandardCharsets.ISO_8859_1);
    return text.contains("ThreadLocalRandom") || text.contains("KeySetView");
  }
}
