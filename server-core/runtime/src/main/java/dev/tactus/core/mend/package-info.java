/**
 * Rewrites a plugin's classes as they load, so that ordinary Java is deterministic in a room. What
 * can't be mended is made to throw while a step runs. A record of format 2 depends on these rules,
 * so a released rule never changes. Runs on whichever thread loads a class.
 */
@NullMarked
package dev.tactus.core.mend;

import org.jspecify.annotations.NullMarked;
