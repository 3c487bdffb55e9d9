package dev.tactus.simulation.backend;

import dev.tactus.spi.cluster.OwnerTable;
import dev.tactus.spi.cluster.OwnerTable.Owner;
import dev.tactus.spi.cluster.SharedJournal.Part;
import dev.tactus.spi.record.Frame;
import dev.tactus.spi.record.Frames;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The matches' records. A running match's owner is in the {@link OwnerData}. An ended match is
 * remembered for good, so that a late write can't begin it again. Nothing is ever lost here.
 */
final class JournalData {
  /** With this epoch only the node's name is checked. */
  static final long UNKNOWN_EPOCH = 0;

  private static final class Match {
    final String key;
    final NavigableMap<Integer, List<Frame>> finished = new TreeMap<>();
    List<Frame> frames = new ArrayList<>();
    RecordEnd end = RecordEnd.EMPTY;

    /** Set once the match has ended. */
    @Nullable Owner lastOwner;

    Match(long gameId) {
      this.key = OwnerTable.MATCH + Long.toUnsignedString(gameId);
    }
  }

  private final OwnerData owners;
  private final Map<Long, Match> matches = new LinkedHashMap<>();
  private final Set<Part> finished = new LinkedHashSet<>();

  JournalData(OwnerData owners) {
    this.owners = owners;
  }

  /**
   * Gives the reason if it refuses.
   *
   * @param acknowledged the last frame number that the writer knows to be kept
   */
  Optional<String> write(
      long gameId, String node, long epoch, long acknowledged, MatchWrite write) {
    Match match = matches.get(gameId);
    if (match == null) {
      if (owners.isFenced(node)) {
        return Optional.of(node + " has been barred");
      }
      match = new Match(gameId);
      matches.put(gameId, match);
      owners.put(match.key, new Owner(node, 1, ""));
    }
    Optional<String> refusal =
        match.lastOwner != null ? Optional.of("it has ended") : checkOwner(match, node, epoch);
    if (refusal.isEmpty()) {
      apply(gameId, match, (int) (match.end.last() - acknowledged), write);
    }
    return refusal;
  }

  /** {@code ahead} is how many frame numbers earlier tries and later writes have already used. */
  private void apply(long gameId, Match match, int ahead, MatchWrite write) {
    if (write instanceof MatchWrite.Append append) {
      int size = append.frames().size();
      List<Frame> fresh = append.frames().subList(Math.min(ahead, size), size);
      match.frames.addAll(fresh);
      match.end = match.end.after(new MatchWrite.Append(fresh));
    } else if (ahead == 0) {
      if (write instanceof MatchWrite.Roll roll) {
        match.frames.add(roll.last());
        finishPart(gameId, match, roll.name());
        match.frames.addAll(roll.first());
      } else {
        match.frames.subList(((MatchWrite.Cut) write).kept(), match.frames.size()).clear();
      }
      match.end = match.end.after(write);
    }
  }

  /** Gives the reason if it refuses. */
  Optional<String> finish(long gameId, String node, long epoch, String name) {
    Match match = matches.get(gameId);
    if (match == null) {
      return Optional.empty();
    }
    Optional<String> refusal = checkOwner(match, node, epoch);
    if (refusal.isEmpty() && match.lastOwner == null) {
      finishPart(gameId, match, name);
      match.lastOwner = ownerOf(match);
      owners.remove(match.key);
    }
    return refusal;
  }

  private void finishPart(long gameId, Match match, String name) {
    match.finished.put(match.end.part(), match.frames);
    match.frames = new ArrayList<>();
    finished.add(new Part(gameId, match.end.part(), name));
  }

  private Owner ownerOf(Match match) {
    return match.lastOwner != null ? match.lastOwner : owners.owner(match.key).orElseThrow();
  }

  private Optional<String> checkOwner(Match match, String node, long epoch) {
    Owner owner = ownerOf(match);
    return owner.node().equals(node) && (epoch == UNKNOWN_EPOCH || epoch == owner.epoch())
        ? Optional.empty()
        : Optional.of(owner.node() + " has it, at epoch " + owner.epoch());
  }

  RecordEnd endOf(long gameId) {
    Match match = matches.get(gameId);
    return match == null ? RecordEnd.EMPTY : match.end;
  }

  List<Long> all() {
    return List.copyOf(matches.keySet());
  }

  List<Long> unfinished() {
    return matches.entrySet().stream()
        .filter(match -> match.getValue().lastOwner == null)
        .map(Map.Entry::getKey)
        .toList();
  }

  List<Part> finished(int limit) {
    return finished.stream().limit(Math.max(0, limit)).toList();
  }

  /** The running record, or else the latest finished one, which is always read whole. */
  Optional<Frames> latest(long gameId, boolean fromSnapshot) {
    return Optional.ofNullable(matches.get(gameId))
        .flatMap(
            match ->
                latestFrames(match)
                    .map(
                        frames -> new ListFrames(frames, fromSnapshot && match.lastOwner == null)));
  }

  private static Optional<List<Frame>> latestFrames(Match match) {
    return match.lastOwner == null
        ? Optional.of(match.frames)
        : Optional.ofNullable(match.finished.lastEntry()).map(Map.Entry::getValue);
  }

  Optional<Frames> part(Part part) {
    return Optional.ofNullable(matches.get(part.gameId()))
        .map(match -> match.finished.get(part.number()))
        .map(frames -> new ListFrames(frames, false));
  }

  void remove(Part part) {
    Match match = matches.get(part.gameId());
    if (finished.remove(part) && match != null) {
      match.finished.remove(part.number());
    }
  }

  /** One first frame for each match that still has a record. */
  List<Frame> starts() {
    return matches.values().stream()
        .flatMap(match -> latestFrames(match).stream())
        .flatMap(frames -> frames.stream().limit(1))
        .toList();
  }
}
