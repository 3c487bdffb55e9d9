package dev.tactus.core.author;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import org.apache.commons.text.StringSubstitutor;
import org.w3c.dom.Document;
import org.w3c.dom.Node;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/** Reads enough of a {@code pom.xml} to tell whether javac alone can build the project, and how. */
final class Pom {
  private static final Set<String> KNOWN_PLUGINS =
      Set.of(
          "maven-resources-plugin",
          "maven-compiler-plugin",
          "maven-surefire-plugin",
          "maven-jar-plugin",
          "maven-shade-plugin");

  /** The node has these, so they need no resolving. */
  private static final Set<String> SHARED =
      Set.of(
          "plugin-api",
          "plugin-testkit",
          "pf4j",
          "slf4j-api",
          "jspecify",
          "jackson-databind",
          "protobuf-java");

  private static final String ONLY_MAVEN_KNOWS =
      "/project/parent | /project/modules | /project/profiles | //build/resources"
          + " | //sourceDirectory | //compilerArgs | //configuration/parameters | //relocations"
          + " | //artifactSet | //manifestFile | //annotationProcessorPaths/*[artifactId != 'pf4j']";

  private final Document xml;
  private final Map<String, String> properties = new HashMap<>();

  Pom(Path file) throws IOException, BuildFailure {
    try {
      DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultInstance();
      factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
      DocumentBuilder parser = factory.newDocumentBuilder();
      parser.setErrorHandler(new DefaultHandler());
      xml = parser.parse(file.toFile());
    } catch (SAXParseException mistake) {
      throw new BuildFailure(
          "%s:%d: %s".formatted(file, mistake.getLineNumber(), mistake.getMessage()));
    } catch (SAXException | ParserConfigurationException unexpected) {
      throw new IOException(unexpected);
    }
    for (Node node : select("/project/properties/*")) {
      properties.put(node.getNodeName(), node.getTextContent().strip());
    }
    for (Node node : select("/project/*[not(*)]")) {
      properties.put("project." + node.getNodeName(), node.getTextContent().strip());
    }
  }

  /** Whether it does no more than compile, copy resources and bundle libraries. */
  boolean isPlain() {
    return select(ONLY_MAVEN_KNOWS).isEmpty()
        && KNOWN_PLUGINS.containsAll(texts("//plugin/artifactId"));
  }

  boolean hasOwnLibraries() {
    return !SHARED.containsAll(
        texts("/project/dependencies/dependency[not(scope = 'test')]/artifactId"));
  }

  Map<String, String> manifestEntries() {
    Map<String, String> entries = new LinkedHashMap<>();
    select("//manifestEntries/*").forEach(node -> entries.put(node.getNodeName(), textOf(node)));
    return entries;
  }

  String release() {
    return fill(properties.getOrDefault("maven.compiler.release", "17"));
  }

  String jarName() {
    return texts("/project/build/finalName").stream()
            .findFirst()
            .orElseGet(() -> fill("${project.artifactId}-${project.version}"))
        + ".jar";
  }

  private List<String> texts(String path) {
    return select(path).stream().map(this::textOf).toList();
  }

  private String textOf(Node node) {
    return fill(node.getTextContent().strip().replaceAll("\\s+", " "));
  }

  private String fill(String text) {
    return StringSubstitutor.replace(text, properties);
  }

  private List<Node> select(String path) {
    try {
      NodeList nodes =
          (NodeList)
              XPathFactory.newDefaultInstance()
                  .newXPath()
                  .evaluate(path, xml, XPathConstants.NODESET);
      return IntStream.range(0, nodes.getLength()).mapToObj(nodes::item).toList();
    } catch (XPathExpressionException ours) {
      throw new IllegalArgumentException(path, ours);
    }
  }
}
