package dev.tactus.core.recovery;

import dev.tactus.core.match.Kind;
import java.io.IOException;

/** Says which way an upgrade goes, so that a restored room never follows an older build. */
public interface BuildOrder {
  /** For a node that runs alone, whose current build is the one that its operator wants. */
  BuildOrder CURRENT_IS_NEWEST = (recorded, current) -> true;

  /** It may block. */
  boolean isUpgrade(Kind recorded, Kind current) throws IOException;
}
