/** The boundary. {@link dev.sluice.Sluice} puts every call, from any transport, through one path. */
@NullMarked
package dev.sluice;

import org.jspecify.annotations.NullMarked;
