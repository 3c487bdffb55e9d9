/**
 * What mended classes use in place of the JDK's clocks, sources of chance and unordered
 * collections. Plugins link to this package, and none compiles against it. Each class is as safe
 * between threads as the one that it replaces.
 */
@NullMarked
package dev.tactus.core.mend.jdk;

import org.jspecify.annotations.NullMarked;
