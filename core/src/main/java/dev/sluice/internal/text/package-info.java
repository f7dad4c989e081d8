/** JSON, digests and printable text, as all of Sluice spells them. Not for users. */
@NullMarked
package dev.sluice.internal.text;

import org.jspecify.annotations.NullMarked;
