/** The Database Agent's routes and replies. A field that is not named here is never kept. */
@NullMarked
package dev.sluice.rest.internal.api;

import org.jspecify.annotations.NullMarked;
