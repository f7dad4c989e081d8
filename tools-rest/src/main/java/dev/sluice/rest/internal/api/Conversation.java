package dev.sluice.rest.internal.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A saved conversation.
 *
 * @param agent whose settings it is shown by
 * @param turns the latest turns, oldest first
 * @param total how many turns it has in all
 */
public record Conversation(
        Agent agent, @Nullable String title, @Nullable String created, List<Turn> turns, long total) {}
