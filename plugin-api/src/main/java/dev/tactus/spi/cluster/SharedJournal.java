package dev.tactus.spi.cluster;

import dev.tactus.spi.record.Frame;
import dev.tactus.spi.record.Frames;
import dev.tactus.spi.record.Journal;
import java.io.IOException;
import java.util.List;

/**
 * A journal that all of a cluster's nodes reach. A running match has one owner, and an epoch that
 * rises at each {@link OwnerTable#claim}. Appending a {@link Frame#START} makes this node the
 * owner, at epoch 1.
 *
 * <p>A write by any other node, or from an older epoch, changes nothing and fails with {@link
 * NotOwnerException}. After any other failure, the write may have been made: the node repeats it,
 * an append perhaps with more frames at its end, and no frame may then be kept twice.
 *
 * <p>The methods that return no stage are called on threads that may block, several at once.
 */
public interface SharedJournal extends Journal {
  /**
   * A finished record that no node has made a file of yet.
   *
   * @param number how many times the match had rolled before it
   */
  record Part(long gameId, int number, String name) {}

  /**
   * Names this node as the owner of the matches that it begins. Called after {@link #open}, and
   * again whenever the node joins afresh.
   */
  void join(String node);

  /** The owners of the running matches, and of all other keys. */
  OwnerTable ownerTable();

  /** The cluster's directory. */
  ClusterDirectory directory();

  /**
   * As {@link #read}, but it passes over what lies between the first frame and the last {@link
   * Frame#SNAPSHOT}. Positions still count those bytes.
   */
  Frames readLatest(long gameId) throws IOException;

  /** Forgets what this node knows of a match that it no longer runs. It must not block. */
  void release(long gameId);

  /** Some of the finished records; those of one match in order. */
  List<Part> finished(int limit) throws IOException;

  /** Opens a finished record. */
  Frames readPart(Part part) throws IOException;

  /** Deletes a finished record, if it is still there. */
  void remove(Part part) throws IOException;
}
