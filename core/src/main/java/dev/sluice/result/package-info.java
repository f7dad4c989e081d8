/** What a call gives back: one JSON object, which is either the tool's result or a coded error. */
@NullMarked
package dev.sluice.result;

import org.jspecify.annotations.NullMarked;
