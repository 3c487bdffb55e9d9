/**
 * What a cluster needs: a journal that all nodes share, a directory beside it, and the choice of a
 * node for a new room. Each method says which thread calls it.
 */
@NullMarked
package dev.tactus.spi.cluster;

import org.jspecify.annotations.NullMarked;
