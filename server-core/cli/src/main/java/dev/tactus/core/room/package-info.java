/**
 * Live rooms: it finds players their seats, feeds each match its inputs and releases its outputs. A
 * kind's lobby and each room are services, and their classes run on those services' turns unless
 * they say otherwise.
 */
@NullMarked
package dev.tactus.core.room;

import org.jspecify.annotations.NullMarked;
