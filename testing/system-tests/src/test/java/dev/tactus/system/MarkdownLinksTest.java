package dev.tactus.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every relative link in the Markdown files leads to a file, and to a heading if it names one. */
class MarkdownLinksTest {
  private static final Pattern CODE_BLOCK = Pattern.compile("(?ms)^ *```.*?^ *```");
  private static final Pattern CODE_SPAN = Pattern.compile("`[^`]*`");
  private static final Pattern LINK = Pattern.compile("]\\(([^)\\s]+)[^)]*\\)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ +(.+)$");
  private static final Set<String> GENERATED = Set.of("target", "node_modules", "data");

  @Test
  void everyLinkResolves() throws IOException {
    List<Path> pages = pagesUnder(TactusCommand.HOME);
    assertThat(pages).contains(TactusCommand.HOME.resolve("docs/README.md"));

    List<String> broken = new ArrayList<>();
    for (Path page : pages) {
      for (String link : brokenLinks(page)) {
        broken.add(TactusCommand.HOME.relativize(page) + ": " + link);
      }
    }
    assertThat(broken).isEmpty();
  }

  @Test
  void theIndexListsEveryPageOfTheManual() throws IOException {
    Path docs = TactusCommand.HOME.resolve("docs");
    Path index = docs.resolve("README.md");

    assertThat(links(index).stream().map(docs::resolve))
        .containsAll(pagesUnder(docs).stream().filter(page -> !page.equals(index)).toList());
  }

  @Test
  void aMissingFileOrHeadingIsFound(@TempDir Path folder) throws IOException {
    Files.writeString(folder.resolve("b.md"), "# A game's `own` rule\n## Twice\n## Twice\n");
    Path page =
        Files.writeString(
            folder.resolve("a.md"),
            """
            # Top
            [good](#top) [good](b.md#a-games-own-rule) [good](b.md#twice-1) [good](https://x.example)
            [bad](c.md) [bad](b.md#top) [bad](#comment) `code[1](x)`
            ```sh
            # comment
            code[1](y)
            ```
            """);

    assertThat(brokenLinks(page)).containsExactly("c.md", "b.md#top", "#comment");
  }

  private static List<Path> pagesUnder(Path folder) throws IOException {
    List<Path> pages = new ArrayList<>();
    try (Stream<Path> entries = Files.list(folder)) {
      for (Path entry : entries.toList()) {
        String name = entry.getFileName().toString();
        if (name.endsWith(".md")) {
          pages.add(entry);
        } else if (Files.isDirectory(entry) && !name.startsWith(".") && !GENERATED.contains(name)) {
          pages.addAll(pagesUnder(entry));
        }
      }
    }
    return pages;
  }

  private static List<String> brokenLinks(Path page) throws IOException {
    List<String> broken = new ArrayList<>();
    for (String link : links(page)) {
      String[] parts = link.split("#", 2);
      Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
      boolean namesHeading = parts.length == 2 && target.toString().endsWith(".md");
      if (!Files.exists(target) || (namesHeading && !anchors(target).contains(parts[1]))) {
        broken.add(link);
      }
    }
    return broken;
  }

  /** The page's relative links. */
  private static List<String> links(Path page) throws IOException {
    return LINK.matcher(CODE_SPAN.matcher(withoutCodeBlocks(page)).replaceAll(""))
        .results()
        .map(link -> link.group(1))
        .filter(link -> !link.contains(":"))
        .toList();
  }

  /** The anchors that GitHub gives the page's headings. */
  private static Set<String> anchors(Path page) throws IOException {
    Set<String> anchors = new HashSet<>();
    for (String heading :
        HEADING.matcher(withoutCodeBlocks(page)).results().map(found -> found.group(1)).toList()) {
      String name =
          heading.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N} _-]", "").replace(' ', '-');
      String anchor = name;
      for (int repeat = 1; !anchors.add(anchor); repeat++) {
        anchor = name + "-" + repeat;
      }
    }
    return anchors;
  }

  private static String withoutCodeBlocks(Path page) throws IOException {
    return CODE_BLOCK.matcher(Files.readString(page)).replaceAll("");
  }
}
