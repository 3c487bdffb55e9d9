/**
 * One Lua VM, and values as bytes. Java never walks a Lua table and Lua never holds a Java object:
 * only strings and integers cross, which avoids every call of the binding that can crash the JVM. A
 * VM is used by one thread at a time.
 */
@NullMarked
package dev.tactus.lua.vm;

import org.jspecify.annotations.NullMarked;
