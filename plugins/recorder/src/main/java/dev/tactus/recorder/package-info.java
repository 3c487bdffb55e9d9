/**
 * Records in files. Rooms' turns only add to a queue. On the node's blocking threads, one writer
 * empties it, and hands whatever must wait for the disk to one syncer. The record server has a
 * thread for each connection, and a folder of its own.
 */
@NullMarked
package dev.tactus.recorder;

import org.jspecify.annotations.NullMarked;
