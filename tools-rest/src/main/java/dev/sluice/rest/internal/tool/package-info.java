/** The four tools, which hold the Database Agent to an account's agents, conversations and limits. */
@NullMarked
package dev.sluice.rest.internal.tool;

import org.jspecify.annotations.NullMarked;
