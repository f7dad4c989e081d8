package dev.sluice.result;

/** A value that is JSON itself. It is nested in the result with its numbers intact, or given as text if malformed. */
public record JsonText(String text) {}
