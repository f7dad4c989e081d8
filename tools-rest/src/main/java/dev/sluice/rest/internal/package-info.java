/** Builds the Database Agent's tools from the configuration file or the environment. Not for users. */
@NullMarked
package dev.sluice.rest.internal;

import org.jspecify.annotations.NullMarked;
