/** What a database holds: its schemas, tables, columns, keys and indexes. */
@NullMarked
package dev.sluice.jdbc.internal.catalog;

import org.jspecify.annotations.NullMarked;
