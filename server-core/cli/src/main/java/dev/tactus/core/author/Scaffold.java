package dev.tactus.core.author;

import static java.util.Objects.requireNonNull;

import dev.tactus.core.config.ConfException;
import dev.tactus.core.plugin.ApiVersion;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.lang.model.SourceVersion;

/** Makes a project from the templates beside this class, with copies of the jars that it needs. */
public final class Scaffold {
  private static final Pattern NAME = Pattern.compile("(?=.{1,40}$)[a-z][a-z0-9]*([-_][a-z0-9]+)*");
  private static final Pattern BLANK = Pattern.compile("__([A-Za-z][a-z0-9.-]*)__");
  private static final Pattern VERSIONED_JAR = Pattern.compile("(.+?)-(\\d.*)\\.jar");

  /** What a project's game is written in. */
  public enum Language {
    JAVA("src/main/resources/web"),
    LUA("scripts/web");

    private final String pageFolder;

    Language(String pageFolder) {
      this.pageFolder = pageFolder;
    }
  }

  private final String name;
  private final Language language;
  private final Map<String, Path> named;
  private final List<Path> runtime;
  private final Map<String, String> blanks = new HashMap<>();

  /**
   * Takes the jars to copy into the project's {@code sdk} folder.
   *
   * @param named the jars that the project refers to, by their file names there
   * @param runtime the other jars that its tests need
   */
  public Scaffold(String name, Language language, Map<String, Path> named, List<Path> runtime) {
    if (!NAME.matcher(name).matches()) {
      throw new ConfException(
          ("'%s' won't do as a plugin's name. Use up to 40 lower-case letters and digits, starting"
                  + " with a letter, and '-' between words: space-race")
              .formatted(name));
    }
    this.name = name;
    this.language = language;
    this.named = named;
    this.runtime = runtime;
    String identifier = name.replace('-', '_');
    blanks.put("name", name);
    blanks.put("package", SourceVersion.isKeyword(identifier) ? identifier + "_" : identifier);
    blanks.put(
        "Class",
        Pattern.compile("(?:^|_)(.)")
            .matcher(identifier)
            .replaceAll(word -> word.group(1).toUpperCase(Locale.ROOT)));
    blanks.put("tactus.version", ApiVersion.CURRENT);
    for (Path jar : runtime) {
      Matcher library = VERSIONED_JAR.matcher(jar.getFileName().toString());
      if (library.matches()) {
        blanks.put(library.group(1) + ".version", library.group(2));
      }
    }
  }

  /** Makes the project's folder in {@code parent}: all of it, or nothing. */
  public void writeIn(Path parent) throws IOException {
    Path project = parent.resolve(name);
    try {
      Files.createDirectory(project);
    } catch (FileAlreadyExistsException taken) {
      throw new ConfException(project + " exists already; choose another name, or move it away");
    }
    try {
      writeTemplates(project);
      writeSdk(project.resolve("sdk"));
    } catch (IOException | RuntimeException failure) {
      FileTrees.delete(project);
      throw failure;
    }
  }

  private void writeTemplates(Path project) throws IOException {
    URI self = URI.create(requireNonNull(Scaffold.class.getResource("Scaffold.class")).toString());
    try (FileSystem jar = FileSystems.newFileSystem(self, Map.of())) {
      Path templates = jar.getPath(Scaffold.class.getPackageName().replace('.', '/'));
      copyFilled(templates.resolve("common"), project);
      copyFilled(templates.resolve(language.name().toLowerCase(Locale.ROOT)), project);
      copyFilled(templates.resolve("page"), project.resolve(language.pageFolder));
    }
    project.resolve("mvnw").toFile().setExecutable(true, false);
  }

  private void copyFilled(Path templates, Path folder) throws IOException {
    for (Map.Entry<String, Path> template : FileTrees.files(templates).entrySet()) {
      // Templates are named "dot.gitignore", because Maven leaves a file named .gitignore out of
      // our jar.
      Path file = folder.resolve(fill(template.getKey().replaceFirst("^dot\\.", ".")));
      Files.createDirectories(file.getParent());
      Files.writeString(file, fill(Files.readString(template.getValue())));
    }
  }

  private String fill(String text) {
    return BLANK
        .matcher(text)
        .replaceAll(blank -> blanks.getOrDefault(blank.group(1), blank.group()));
  }

  /** A pom can't name a folder of jars, so {@code runtime.jar} lists them in its manifest. */
  private void writeSdk(Path sdk) throws IOException {
    Files.createDirectories(sdk.resolve("runtime"));
    for (Map.Entry<String, Path> jar : named.entrySet()) {
      Files.copy(jar.getValue(), sdk.resolve(jar.getKey()));
    }
    for (Path jar : runtime) {
      Files.copy(jar, sdk.resolve("runtime/" + jar.getFileName()));
    }
    String classPath =
        runtime.stream()
            .map(jar -> "runtime/" + jar.getFileName())
            .collect(Collectors.joining(" "));
    new Bundle(Map.of(Attributes.Name.CLASS_PATH.toString(), classPath))
        .writeTo(sdk.resolve("runtime.jar"));
  }
}
