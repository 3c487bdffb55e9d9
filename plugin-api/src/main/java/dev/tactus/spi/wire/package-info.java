/**
 * What goes over a client's connection: a framing cuts a TCP stream into frames, and a codec turns
 * frames into envelopes. Both run on network threads, and codecs on workers too; neither may block.
 */
@NullMarked
package dev.tactus.spi.wire;

import org.jspecify.annotations.NullMarked;
