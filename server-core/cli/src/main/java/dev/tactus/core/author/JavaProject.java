package dev.tactus.core.author;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import dev.tactus.core.author.Maven.Library;
import dev.tactus.core.config.ConfException;
import dev.tactus.core.plugin.FileStamp;
import java.io.IOException;
import java.io.PrintStream;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;
import org.pf4j.processor.ExtensionAnnotationProcessor;

/**
 * Builds a Maven project into a jar in {@link #plugins}. It uses javac in this process, unless the
 * pom asks for more than that can do.
 */
public final class JavaProject {
  private final Path folder;
  private final Path work;
  private final List<Path> api;
  private final PrintStream out;
  private final Maven maven;
  private final JavaCompiler javac;
  private List<Library> libraries = List.of();
  private String resolvedPom = "";

  /** Builds in {@code work}, against the jars of {@code api}, and reports to {@code out}. */
  public JavaProject(Path folder, Path work, List<Path> api, PrintStream out) throws IOException {
    this.folder = folder;
    this.work = work;
    this.api = api;
    this.out = out;
    this.maven = new Maven(folder, work);
    this.javac = ToolProvider.getSystemJavaCompiler();
    if (javac == null) {
      throw new ConfException("this Java has no compiler; install a JDK, version 17 or later");
    }
    Files.createDirectories(plugins());
  }

  /** The folder with the last successful build. Its jar is replaced atomically. */
  public Path plugins() {
    return work.resolve("plugins");
  }

  /** Changes with each save that calls for a build. */
  long stamp() {
    return FileStamp.of(List.of(folder.resolve("pom.xml"), folder.resolve("src/main")));
  }

  /** Builds, prints the result, and returns whether it succeeded. */
  boolean build() throws InterruptedException {
    long start = System.nanoTime();
    try {
      Pom pom = new Pom(folder.resolve("pom.xml"));
      Path draft = work.resolve("draft.jar");
      if (pom.isPlain()) {
        buildHere(pom).writeTo(draft);
      } else {
        out.println("Building with Maven, since pom.xml asks for more than javac does...");
        maven.run("-Dmaven.test.skip", "package");
        Files.copy(folder.resolve("target").resolve(pom.jarName()), draft, REPLACE_EXISTING);
      }
      Files.move(draft, plugins().resolve("project.jar"), ATOMIC_MOVE);
      long millis = Duration.ofNanos(System.nanoTime() - start).toMillis();
      out.printf("Built %s in %d ms%n", folder.getFileName(), millis);
      return true;
    } catch (BuildFailure | IOException | RuntimeException failure) {
      out.println(failure instanceof BuildFailure ? failure.getMessage() : failure);
      out.println(
          Files.exists(plugins().resolve("project.jar"))
              ? "The build failed, and the last good one goes on. Save to try again."
              : "The build failed. Save to try again.");
      return false;
    }
  }

  private Bundle buildHere(Pom pom) throws IOException, InterruptedException, BuildFailure {
    resolve(pom);
    Path classes = work.resolve("classes");
    FileTrees.delete(classes);
    compile(pom, Files.createDirectories(classes));
    Bundle bundle = new Bundle(pom.manifestEntries());
    bundle.addFolder(classes);
    bundle.addFolder(folder.resolve("src/main/resources"));
    for (Library library : libraries) {
      if (library.isBundled()) {
        bundle.addJar(library.jar());
      }
    }
    return bundle;
  }

  private void resolve(Pom pom) throws IOException, InterruptedException, BuildFailure {
    String text = new String(Files.readAllBytes(folder.resolve("pom.xml")), UTF_8);
    if (!text.equals(resolvedPom)) {
      if (pom.hasOwnLibraries()) {
        out.println("Asking Maven for the libraries of pom.xml...");
        libraries = maven.libraries();
      } else {
        libraries = List.of();
      }
      resolvedPom = text;
    }
  }

  private void compile(Pom pom, Path classes) throws IOException, BuildFailure {
    List<Path> sources =
        FileTrees.files(folder.resolve("src/main/java")).values().stream()
            .filter(file -> file.getFileName().toString().matches("[^.].*\\.java"))
            .toList();
    if (sources.isEmpty()) {
      return;
    }
    StringWriter report = new StringWriter();
    try (StandardJavaFileManager files = javac.getStandardFileManager(null, null, UTF_8)) {
      files.setLocationFromPaths(StandardLocation.CLASS_OUTPUT, List.of(classes));
      files.setLocationFromPaths(
          StandardLocation.CLASS_PATH,
          Stream.concat(api.stream(), libraries.stream().map(Library::jar)).toList());
      JavaCompiler.CompilationTask task =
          javac.getTask(
              report,
              files,
              null,
              List.of("-g", "--release", pom.release()),
              null,
              files.getJavaFileObjectsFromPaths(sources));
      task.setProcessors(List.of(new ExtensionAnnotationProcessor()));
      boolean compiled = task.call();
      // PF4J's processor adds notes of its progress to every build.
      String problems = report.toString().replaceAll("(?m)^Note: .*\\R", "");
      if (!compiled) {
        throw new BuildFailure(problems);
      }
      out.print(problems);
    }
  }
}
