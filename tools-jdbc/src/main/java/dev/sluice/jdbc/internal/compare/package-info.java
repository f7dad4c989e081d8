/** Tells how two schemas differ, within an engine or across engines. It reads no database. */
@NullMarked
package dev.sluice.jdbc.internal.compare;

import org.jspecify.annotations.NullMarked;
