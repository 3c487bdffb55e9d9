package dev.tactus.matchmaker;

import dev.tactus.api.matchmaker.Lineup;
import dev.tactus.api.matchmaker.Ticket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The built-in rule. Oldest first, each ticket gathers the nearest ratings, such that any two
 * members are within both of their windows. A ticket looks at a bounded number of neighbours, so
 * the cost is one sort and then linear.
 */
final class NearestRatings {
  /** How many neighbours a ticket looks at, beyond its largest size. */
  static final int LOOK_AROUND = 64;

  /** A ticket in a list by rating, from which matched ones are unlinked. */
  private static final class Candidate {
    final Ticket ticket;
    final double rating;
    final int min;
    final int max;
    @Nullable Candidate below;
    @Nullable Candidate above;
    boolean matched;

    Candidate(Ticket ticket) {
      this.ticket = ticket;
      this.rating = ticket.terms().rating();
      this.min = ticket.terms().minPlayers();
      this.max = ticket.terms().maxPlayers();
    }

    void take() {
      matched = true;
      link(below, above);
    }
  }

  private NearestRatings() {}

  /** Matches tickets, given oldest first. Before {@code fillTime}, only full matches are made. */
  static List<Lineup> match(List<Ticket> tickets, Duration fillTime) {
    List<Candidate> byAge = tickets.stream().map(Candidate::new).toList();
    List<Candidate> byRating = new ArrayList<>(byAge);
    byRating.sort(Comparator.comparingDouble(candidate -> candidate.rating));
    for (int i = 1; i < byRating.size(); i++) {
      link(byRating.get(i - 1), byRating.get(i));
    }
    List<Lineup> matches = new ArrayList<>();
    for (Candidate anchor : byAge) {
      if (anchor.matched) {
        continue;
      }
      List<Candidate> members = largestMatch(anchor, neighbours(anchor));
      boolean full = members.stream().anyMatch(member -> member.max == members.size());
      if (full || (!members.isEmpty() && anchor.ticket.waited().compareTo(fillTime) >= 0)) {
        members.forEach(Candidate::take);
        matches.add(new Lineup(members.stream().map(one -> one.ticket.player()).toList(), null));
      }
    }
    return matches;
  }

  /** The anchor and then, nearest first, tickets whose ratings all suit each other. */
  private static List<Candidate> neighbours(Candidate anchor) {
    List<Candidate> found = new ArrayList<>(List.of(anchor));
    Span ratings = Span.at(anchor);
    Span welcome = Span.windowOf(anchor);
    Candidate below = anchor.below;
    Candidate above = anchor.above;
    for (int looks = anchor.max + LOOK_AROUND; looks > 0; looks--) {
      Candidate next;
      if (below != null
          && (above == null || anchor.rating - below.rating <= above.rating - anchor.rating)) {
        next = below;
        below = below.below;
      } else if (above != null) {
        next = above;
        above = above.above;
      } else {
        break;
      }
      boolean sharesASize = next.min <= anchor.max && anchor.min <= next.max;
      if (sharesASize && welcome.covers(Span.at(next)) && Span.windowOf(next).covers(ratings)) {
        found.add(next);
        ratings = ratings.stretchedTo(next.rating);
        welcome = welcome.within(Span.windowOf(next));
      }
    }
    return found;
  }

  /** The largest of the anchor's sizes that enough candidates accept, or nobody. */
  private static List<Candidate> largestMatch(Candidate anchor, List<Candidate> candidates) {
    // Going down through the sizes, a candidate counts from its max until below its min.
    int[] change = new int[anchor.max + 1];
    for (Candidate candidate : candidates) {
      change[Math.min(candidate.max, anchor.max)]++;
      change[candidate.min - 1]--;
    }
    int willing = 0;
    for (int size = anchor.max; size >= anchor.min; size--) {
      willing += change[size];
      if (willing >= size) {
        int chosen = size;
        return candidates.stream()
            .filter(candidate -> candidate.min <= chosen && chosen <= candidate.max)
            .limit(size)
            .toList();
      }
    }
    return List.of();
  }

  private static void link(@Nullable Candidate lower, @Nullable Candidate upper) {
    if (lower != null) {
      lower.above = upper;
    }
    if (upper != null) {
      upper.below = lower;
    }
  }

  /** A range of ratings. */
  private record Span(double low, double high) {
    static Span at(Candidate candidate) {
      return new Span(candidate.rating, candidate.rating);
    }

    static Span windowOf(Candidate candidate) {
      return new Span(
          candidate.rating - candidate.ticket.window(),
          candidate.rating + candidate.ticket.window());
    }

    boolean covers(Span other) {
      return low <= other.low && other.high <= high;
    }

    Span stretchedTo(double rating) {
      return new Span(Math.min(low, rating), Math.max(high, rating));
    }

    Span within(Span other) {
      return new Span(Math.max(low, other.low), Math.min(high, other.high));
    }
  }
}
