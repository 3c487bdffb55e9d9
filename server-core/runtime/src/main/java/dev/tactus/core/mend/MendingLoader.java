package dev.tactus.core.mend;

import dev.tactus.core.mend.jdk.CurrentStep;
import dev.tactus.core.mend.jdk.PluginThreads;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** A class loader that mends the classes that it defines, once it has been told whose they are. */
public abstract class MendingLoader extends URLClassLoader {
  static {
    registerAsParallelCapable();
  }

  public final PluginThreads threads = new PluginThreads();

  private final ClassFiles files = new ClassFiles();
  private final List<Class<?>> initialised = new CopyOnWriteArrayList<>();
  private volatile @Nullable Mender mender;

  protected MendingLoader(String name, URL[] roots, @Nullable ClassLoader parent) {
    super(name, roots, parent);
  }

  /**
   * Call this before any class is loaded. Without it, classes load as they were compiled.
   *
   * @param roots the jars and folders that hold the game's own classes
   * @param extensions the names of its extensions' classes, whose packages are the game's own
   */
  public final void mend(List<URL> roots, Set<String> extensions) throws IOException {
    mender = new Mender(files, roots, extensions);
  }

  /** Its classes whose static initialisers have run. Snapshots look for constants in them. */
  public final List<Class<?>> initialised() {
    return initialised;
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    Mender mending = mender;
    if (mending == null) {
      return super.findClass(name);
    } else if (name.startsWith(CurrentStep.class.getPackageName())) {
      return MendingLoader.class.getClassLoader().loadClass(name);
    }
    String path = name.replace('.', '/') + ".class";
    URL found = findResource(path);
    if (found == null) {
      throw new ClassNotFoundException(name);
    }
    try {
      ClassFiles.ClassFile file = files.read(found, path);
      definePackageOf(name, file);
      byte[] mended = mending.mend(name, file.bytes());
      // A new thread keeps its maker's domain, so one that named this loader would keep that too.
      ProtectionDomain domain =
          new ProtectionDomain(new CodeSource(file.root(), (CodeSigner[]) null), null);
      return defineClass(name, mended, 0, mended.length, domain);
    } catch (IOException unreadable) {
      throw new ClassNotFoundException(name, unreadable);
    }
  }

  /** Libraries read their own version from their package. */
  private void definePackageOf(String className, ClassFiles.ClassFile file) {
    String name = className.substring(0, Math.max(0, className.lastIndexOf('.')));
    synchronized (files) {
      if (file.manifest() != null && !name.isEmpty() && getDefinedPackage(name) == null) {
        definePackage(name, file.manifest(), file.root());
      }
    }
  }

  @Override
  public void close() throws IOException {
    try (files) {
      super.close();
    }
  }
}
