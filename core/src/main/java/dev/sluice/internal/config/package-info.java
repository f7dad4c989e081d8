/** Reads the configuration file and hands each provider its part. Shared by the servers; not for users. */
@NullMarked
package dev.sluice.internal.config;

import org.jspecify.annotations.NullMarked;
