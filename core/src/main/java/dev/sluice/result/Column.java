package dev.sluice.result;

/** A column of a result: its label, and the source's own name for its type. */
public record Column(String name, String type) {}
