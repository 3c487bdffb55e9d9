package dev.tactus.core.store;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.tactus.core.value.SealedTypes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * Finds the old element that each element of an updated list is a copy of, perhaps with changes.
 */
final class ListMatch {
  /** The fields that identify an element. The first that it has is used. */
  private static final List<String> IDS = List.of("id", "uuid", "key", "name");

  /** What a changed copy shares with its original: its id, or else its text and references. */
  private record Identity(JsonNode sealedType, Map<String, JsonNode> fields) {
    static Identity of(JsonNode element) {
      Map<String, JsonNode> fields = new HashMap<>();
      IDS.stream()
          .filter(element::hasNonNull)
          .findFirst()
          .ifPresentOrElse(
              id -> fields.put(id, element.get(id)),
              () ->
                  element.forEachEntry(
                      (name, value) -> {
                        if (value.isTextual() || name.endsWith("Id") || name.endsWith("_id")) {
                          fields.put(name, value);
                        }
                      }));
      fields.remove(SealedTypes.TAG);
      return new Identity(element.path(SealedTypes.TAG), fields);
    }
  }

  private final UnknownFields unknown;
  private final JsonNode wanted;
  private final JsonNode before;
  private final String path;
  private final IdentityHashMap<JsonNode, JsonNode> originOf = new IdentityHashMap<>();

  ListMatch(UnknownFields unknown, JsonNode wanted, JsonNode before, String path) {
    this.unknown = unknown;
    this.wanted = wanted;
    this.before = before.isArray() ? before : MissingNode.getInstance();
    this.path = path;
  }

  /** A new element's origin is a missing node. Throws if unknown fields would depend on a guess. */
  List<JsonNode> origins() {
    Map<Identity, List<JsonNode>> added = byIdentity(wanted);
    Map<Identity, List<JsonNode>> removed = new LinkedHashMap<>();
    byIdentity(before)
        .forEach(
            (identity, olds) -> {
              List<JsonNode> news = added.remove(identity);
              if (news == null) {
                removed.put(identity, olds);
              } else {
                match(olds, news);
              }
            });
    requireNoChangedIdentity(removed, added);
    return wanted
        .valueStream()
        .map(element -> originOf.getOrDefault(element, MissingNode.getInstance()))
        .toList();
  }

  private static Map<Identity, List<JsonNode>> byIdentity(JsonNode list) {
    return list.valueStream()
        .filter(JsonNode::isContainerNode)
        .collect(groupingBy(Identity::of, LinkedHashMap::new, toList()));
  }

  /** Matches the elements of one identity by their order. */
  private void match(List<JsonNode> olds, List<JsonNode> news) {
    List<JsonNode> originals =
        new ArrayList<>(olds.stream().filter(old -> !unknown.isKept(old)).toList());
    List<JsonNode> copies = new ArrayList<>(news.stream().filter(this::isNewObject).toList());
    if (copies.isEmpty() || originals.stream().noneMatch(this::isAtRisk)) {
      return;
    }
    boolean isInOrder;
    if (unknown.isSorted(wanted) && olds.size() > 1) {
      // Both are put in one order, which pairs the members of a set that hasn't changed.
      originals.sort(Comparator.comparing(JsonNode::toString));
      copies.sort(Comparator.comparing(JsonNode::toString));
      isInOrder = originals.equals(copies);
    } else {
      isInOrder = keepsPlaces(olds, news) && !seemsReordered(originals, copies);
    }
    boolean isAnyMatchRight =
        copies.size() <= originals.size()
            && olds.stream().map(unknown::within).distinct().count() == 1;
    if (!isInOrder && !isAnyMatchRight) {
      throw unclear(originals);
    }
    for (int i = 0; i < copies.size(); i++) {
      originOf.put(copies.get(i), originals.get(i));
    }
  }

  /** Whether there are as many as before, and the objects that were kept are where they were. */
  @SuppressWarnings("ReferenceEquality") // Equal elements may have different unknown fields.
  private boolean keepsPlaces(List<JsonNode> olds, List<JsonNode> news) {
    return olds.size() == news.size()
        && IntStream.range(0, olds.size())
            .allMatch(
                i ->
                    unknown.sameObjectAs(news.get(i))
                        == (unknown.isKept(olds.get(i)) ? olds.get(i) : null));
  }

  /** Whether one copy has overtaken another in some field, as it would if they were sorted anew. */
  private static boolean seemsReordered(List<JsonNode> originals, List<JsonNode> copies) {
    for (Map.Entry<String, JsonNode> field : originals.get(0).properties()) {
      Comparator<JsonNode> byField =
          Comparator.comparing(
              element -> element.path(field.getKey()),
              Comparator.comparing(JsonNode::decimalValue).thenComparing(JsonNode::toString));
      List<Integer> places = new ArrayList<>(IntStream.range(0, copies.size()).boxed().toList());
      places.sort(
          Comparator.<Integer, JsonNode>comparing(originals::get, byField)
              .thenComparing(copies::get, byField));
      List<JsonNode> inOldOrder = places.stream().map(copies::get).toList();
      if (IntStream.range(1, inOldOrder.size())
          .anyMatch(i -> byField.compare(inOldOrder.get(i - 1), inOldOrder.get(i)) > 0)) {
        return true;
      }
    }
    return false;
  }

  /** A new element that has part of a removed one's identity may be a copy of it, or may not. */
  private void requireNoChangedIdentity(
      Map<Identity, List<JsonNode>> removed, Map<Identity, List<JsonNode>> added) {
    Set<Map.Entry<String, JsonNode>> newFields =
        added.entrySet().stream()
            .filter(alike -> alike.getValue().stream().anyMatch(this::isNewObject))
            .flatMap(alike -> alike.getKey().fields().entrySet().stream())
            .collect(toSet());
    removed.forEach(
        (identity, olds) -> {
          if (identity.fields().entrySet().stream().anyMatch(newFields::contains)
              && olds.stream().anyMatch(this::isAtRisk)) {
            throw unclear(olds);
          }
        });
  }

  private boolean isNewObject(JsonNode element) {
    return unknown.sameObjectAs(element) == null;
  }

  private boolean isAtRisk(JsonNode old) {
    return !unknown.isKept(old) && !unknown.within(old).isEmpty();
  }

  private IllegalArgumentException unclear(List<JsonNode> olds) {
    Set<String> fields = new TreeSet<>();
    olds.forEach(old -> unknown.within(old).keySet().forEach(at -> fields.add(at.substring(1))));
    return new IllegalArgumentException(
        "the elements of "
            + (path.isEmpty() ? "the list" : path.substring(1))
            + " have stored fields that the update's type lacks, "
            + fields
            + ", and it isn't clear which new element each belongs to; declare those fields, or"
            + " give each element an id");
  }
}
