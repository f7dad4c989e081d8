/** Requests to the Database Agent: where they go, which key they carry, and what their failures mean. */
@NullMarked
package dev.sluice.rest.internal.http;

import org.jspecify.annotations.NullMarked;
