/** What is particular to MySQL and MariaDB. */
@NullMarked
package dev.sluice.jdbc.internal.engine.mysql;

import org.jspecify.annotations.NullMarked;
