/**
 * Serves a {@link dev.sluice.Sluice} over the Model Context Protocol, on a pair of streams or as a servlet. Both
 * transports share one dispatcher, which answers every supported revision and keeps nothing between requests.
 */
@NullMarked
package dev.sluice.mcp;

import org.jspecify.annotations.NullMarked;
