package dev.sluice.jdbc.internal.catalog;

/**
 * A table's name as the engine stores it, without quotes. On an engine with several catalogs, the schema is
 * {@code catalog.schema}.
 */
public record TableName(String schema, String name) implements Comparable<TableName> {
    @Override
    public int compareTo(TableName other) {
        int bySchema = schema.compareTo(other.schema);
        return bySchema != 0 ? bySchema : name.compareTo(other.name);
    }

    /** Returns the name as a caller would give it, which needs no schema in the default one. */
    public String relativeTo(String defaultSchema) {
        return schema.equals(defaultSchema) ? name : toString();
    }

    /** Returns {@code schema.name}, which is for people and never for SQL. */
    @Override
    public String toString() {
        return schema + "." + name;
    }
}
