/** Ways to log in. Each runs in a service of its own, one callback at a time. */
@NullMarked
package dev.tactus.spi.auth;

import org.jspecify.annotations.NullMarked;
