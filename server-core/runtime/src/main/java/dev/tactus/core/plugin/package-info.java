/**
 * Plugins: their jars, generations and extensions, and the API's contexts. Loading, starting and
 * stopping happen on one thread, the one that boots the node.
 */
@NullMarked
package dev.tactus.core.plugin;

import org.jspecify.annotations.NullMarked;
