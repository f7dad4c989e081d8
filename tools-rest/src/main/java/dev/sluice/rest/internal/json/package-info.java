/** Reads JSON of any size in bounded memory, keeping only the fields that are asked for. */
@NullMarked
package dev.sluice.rest.internal.json;

import org.jspecify.annotations.NullMarked;
