/** The {@code sluice} command: the stdio server and the operator's subcommands. It only parses, wires and prints. */
@NullMarked
package dev.sluice.stdio;

import org.jspecify.annotations.NullMarked;
