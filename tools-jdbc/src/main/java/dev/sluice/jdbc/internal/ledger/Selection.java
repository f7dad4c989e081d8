package dev.sluice.jdbc.internal.ledger;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a condition chose. Its components are a stored format.
 *
 * @param seen the rows as the account saw them
 * @param keys each row's values of the key columns
 * @param hashedColumns the columns that the digest covers, or null if it is of whole rows
 */
public record Selection(
        String where,
        List<Map<String, @Nullable Object>> seen,
        List<String> keyColumns,
        List<List<KeyPart>> keys,
        @Nullable List<String> hashedColumns,
        String digest) {}
