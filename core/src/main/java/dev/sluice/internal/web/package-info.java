/** Host names and origins, as the servlet, the configuration and the HTTP server all judge them. Not for use outside Sluice. */
@NullMarked
package dev.sluice.internal.web;

import org.jspecify.annotations.NullMarked;
