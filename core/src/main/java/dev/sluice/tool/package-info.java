/** What a tool is and what it is handed. A tool written to this contract gets scope, limits and audit unasked. */
@NullMarked
package dev.sluice.tool;

import org.jspecify.annotations.NullMarked;
