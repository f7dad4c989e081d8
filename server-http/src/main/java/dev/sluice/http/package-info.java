/** The HTTP server: Jetty, keys and OAuth, metrics and reloading around the servlet. No rule about data lives here. */
@NullMarked
package dev.sluice.http;

import org.jspecify.annotations.NullMarked;
