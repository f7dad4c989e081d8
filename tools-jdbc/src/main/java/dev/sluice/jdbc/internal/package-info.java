/** The database tools' share of the configuration file. Nothing here or below is for use outside Sluice. */
@NullMarked
package dev.sluice.jdbc.internal;

import org.jspecify.annotations.NullMarked;
