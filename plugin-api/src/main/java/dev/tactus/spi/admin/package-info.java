/** What an operator's tools need of a node: to look inside it, and to change it while it runs. */
@NullMarked
package dev.tactus.spi.admin;

import org.jspecify.annotations.NullMarked;
