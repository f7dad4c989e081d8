/** The Database Agent's tools, which put plain-language questions to a service that writes and runs the SQL itself. */
@NullMarked
package dev.sluice.rest;

import org.jspecify.annotations.NullMarked;
