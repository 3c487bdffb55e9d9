/**
 * A plugin author's project: making one, and building it at each save. A command's thread makes and
 * first builds it, and one thread of {@link dev.tactus.core.author.SaveWatch} rebuilds it.
 */
@NullMarked
package dev.tactus.core.author;

import org.jspecify.annotations.NullMarked;
