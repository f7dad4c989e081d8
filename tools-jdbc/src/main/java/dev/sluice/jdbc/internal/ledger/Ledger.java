package dev.sluice.jdbc.internal.ledger;

import dev.sluice.internal.text.Texts;
import dev.sluice.jdbc.change.ChangeStatus;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import dev.sluice.state.StateStore;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * The changes in a state store, which any number of servers may share. A change is two entries, so that listing,
 * sweeping and moving one to its next state never load its rows.
 */
public final class Ledger {
    /** The most characters of one change's content. */
    public static final int LARGEST_CONTENT = 16 << 20;

    private static final String RECORDS = "change";
    private static final String CONTENTS = "change_content";
    private static final Pattern ID = Pattern.compile("chg_[0-9a-f]{16}");
    private static final SecureRandom RANDOM = new SecureRandom();

    /** How long past its expiry a late caller is still told what became of a change. */
    private static final Duration KEPT = Duration.ofDays(1);

    /** An unknown outcome waits for a person to look into it. */
    private static final Duration KEPT_IN_DOUBT = Duration.ofDays(30);

    private final StateStore store;

    public Ledger(StateStore store) {
        this.store = store;
    }

    public static String newId() {
        return "chg_" + HexFormat.of().toHexDigits(RANDOM.nextLong());
    }

    /** Returns the one error for a change that does not exist and for one that is not the caller's. */
    public static ToolException notFound(String id) {
        return new ToolException(
                ErrorCode.NOT_FOUND, "There is no change " + Texts.quote(id) + ". Check the id, or propose it again.");
    }

    /** Returns the error for a change whose content is over the limit. */
    public static ToolException tooLarge() {
        return new ToolException(
                ErrorCode.TOO_LARGE,
                "The rows of this change take over " + (LARGEST_CONTENT >> 20) + " MiB. Change fewer at a time.");
    }

    public void add(ChangeRecord change, ChangeContent content) {
        String text = StoredForm.write(content);
        if (text.length() > LARGEST_CONTENT) {
            throw tooLarge();
        }
        // The record comes first and goes last, so that a sweep finds whatever a crash leaves.
        if (!store.create(RECORDS, change.id(), StoredForm.write(change))
                || !store.create(CONTENTS, change.id(), text)) {
            throw new IllegalStateException("Two changes have one id");
        }
    }

    public Optional<ChangeRecord> find(String id) {
        return ID.matcher(id).matches()
                ? store.read(RECORDS, id).flatMap(text -> StoredForm.read(text, ChangeRecord.class))
                : Optional.empty();
    }

    public ChangeContent content(ChangeRecord change) {
        return store.read(CONTENTS, change.id())
                .flatMap(text -> StoredForm.read(text, ChangeContent.class))
                .orElseThrow(() -> notFound(change.id()));
    }

    /**
     * Moves a change on in one atomic step, and returns it as it then is.
     *
     * @param step given the change as it stands, which it may refuse by throwing. It runs again if another came first
     */
    public ChangeRecord advance(String id, UnaryOperator<ChangeRecord> step) {
        while (true) {
            String text = store.read(RECORDS, id).orElseThrow(() -> notFound(id));
            ChangeRecord next =
                    step.apply(StoredForm.read(text, ChangeRecord.class).orElseThrow(() -> notFound(id)));
            if (store.replace(RECORDS, id, text, StoredForm.write(next))) {
                return next;
            }
        }
    }

    List<ChangeRecord> all() {
        return store.list(RECORDS).values().stream()
                .flatMap(text -> StoredForm.read(text, ChangeRecord.class).stream())
                .sorted(Comparator.comparing(ChangeRecord::proposedAt))
                .toList();
    }

    /** Removes some of the changes that are no longer kept, and returns whether that was all of them. */
    public boolean sweep(Instant now, int most) {
        List<ChangeRecord> old = all().stream()
                .filter(change -> change.expiresAt()
                        .plus(change.state() == ChangeStatus.APPLYING ? KEPT_IN_DOUBT : KEPT)
                        .isBefore(now))
                .toList();
        old.stream().limit(most).forEach(change -> {
            store.remove(CONTENTS, change.id());
            store.remove(RECORDS, change.id());
        });
        return old.size() <= most;
    }
}
