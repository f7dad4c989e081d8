package dev.sluice.jdbc.internal.relation;

import dev.sluice.jdbc.internal.sql.Words;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column, as far as policy cares.
 *
 * @param type equal for two columns only if they compare alike, so with their collation where that is not the default
 * @param key whether it is part of the primary key
 * @param listed whether {@code SELECT *} shows it
 * @param computedFrom text that holds the name of every column that it is computed from, or exactly the name of the
 *     one that it is another name for; null if it is stored as given
 * @param stored whether reading it computes nothing, unlike a view's column or a virtual generated one
 * @param indexed whether an index of the table, or of a partition or child, may be ordered by it
 * @param partitionKey whether it decides which partition a row lies in
 * @param inferred what of it was learnt from the rows, as in a JSON file
 * @param readAs the type beneath its own, if that is a domain whose check could try a caller's value on a hidden table
 * @param wholeInIndex whether an index holds its whole value, and not a prefix or an expression of it. A view's
 *     column is as the one that it is taken straight from
 */
public record Field(
        String name,
        String type,
        Comparability family,
        boolean key,
        boolean listed,
        @Nullable String computedFrom,
        boolean stored,
        boolean indexed,
        boolean partitionKey,
        Inferred inferred,
        @Nullable String readAs,
        boolean wholeInIndex) {
    /**
     * Stands for the columns of which the catalog does not tell the login. It is always hidden, any expression may read it,
     * and any key or index hold it.
     */
    public static final Field UNDISCLOSED = new Field("", "", Comparability.CATALOG, true, false, null);

    /**
     * What a column would tell of the rows that a filter keeps back, or of the values that a mask does.
     *
     * @param name whether only some rows have it, so that its very name may come from a hidden one
     * @param otherNames what it would be called if the wrong line was taken for its header. Their rules hide it
     * @param asJson if its type names the keys of every row, SQL that gives just one row's own as JSON; else null
     * @param comment whether its comment says what its values are like
     * @param cast whether some parts of the table have it in another type, from which the cast could fail
     */
    public record Inferred(
            boolean name, List<String> otherNames, @Nullable String asJson, boolean comment, boolean cast) {
        public static final Inferred NOTHING = new Inferred(false, List.of(), null, false);

        /** Stands for the column in {@link #asJson}. No name or literal can hold it. */
        public static final String COLUMN = "\0";

        /** Stands among the other names for one that a further line of the header may give. */
        public static final String ANY_NAME = "\0";

        public Inferred(boolean name, List<String> otherNames, @Nullable String asJson, boolean comment) {
            this(name, otherNames, asJson, comment, false);
        }

        public boolean mayHaveAnyName() {
            return otherNames.contains(ANY_NAME);
        }
    }

    /** Returns a column that was declared. */
    public Field(
            String name,
            String type,
            Comparability family,
            boolean key,
            boolean listed,
            @Nullable String computedFrom,
            boolean stored,
            boolean indexed,
            boolean partitionKey) {
        this(
                name,
                type,
                family,
                key,
                listed,
                computedFrom,
                stored,
                indexed,
                partitionKey,
                Inferred.NOTHING,
                null,
                false);
    }

    /** Returns a column of a table that has no partitions, and no index but its primary key. */
    public Field(
            String name,
            String type,
            Comparability family,
            boolean key,
            boolean listed,
            @Nullable String computedFrom) {
        this(name, type, family, key, listed, computedFrom, computedFrom == null, key, false);
    }

    /** Returns this column as a view has it. */
    public Field unstored() {
        return with(false, wholeInIndex);
    }

    /** Returns this column as a view has it that takes it straight from a table. */
    public Field asStored() {
        return with(true, wholeInIndex);
    }

    public Field withWholeInIndex(boolean isWhole) {
        return with(stored, isWhole);
    }

    private Field with(boolean isStored, boolean isWholeInIndex) {
        return new Field(
                name,
                type,
                family,
                key,
                listed,
                computedFrom,
                isStored,
                indexed,
                partitionKey,
                inferred,
                readAs,
                isWholeInIndex);
    }

    /** Tells whether it is of a type of integers that surely has room for a value. */
    public boolean holds(long value) {
        String name = Words.lower(type);
        int bits = name.contains("tiny")
                ? 8
                : name.contains("small") ? 16 : name.contains("medium") ? 24 : name.contains("big") ? 64 : 32;
        return isInteger() && BigInteger.valueOf(value).bitLength() < bits && (value >= 0 || !name.startsWith("u"));
    }

    /** Tells whether SQL could name it, unlike one that only stands for a child table's, or for those undisclosed. */
    public boolean isNameable() {
        return listed || family != Comparability.CATALOG;
    }

    public boolean isInteger() {
        return family == Comparability.NUMBER && type.matches("(?i)u?(tiny|small|medium|big)?int(eger)?");
    }
}
