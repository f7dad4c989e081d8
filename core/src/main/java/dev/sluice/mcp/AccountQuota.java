package dev.sluice.mcp;

import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;

/** Bounds how much of something each account holds at once. An account that holds none takes no memory. */
final class AccountQuota {
    private final ConcurrentMap<String, Long> held = new ConcurrentHashMap<>();
    private final String refusal;

    AccountQuota(String refusal) {
        this.refusal = refusal;
    }

    /** Opens a claim that holds nothing yet. It belongs to one thread. */
    Claim open(String account, long limit) {
        return new Claim(account, limit);
    }

    final class Claim implements AutoCloseable {
        private final String account;
        private final long limit;
        private long taken;

        private Claim(String account, long limit) {
            this.account = account;
            this.limit = limit;
        }

        void take(long amount) throws HttpRefusal {
            taken += amount;
            if (held.merge(account, amount, Long::sum) > limit) {
                throw HttpRefusal.tooManyRequests(refusal);
            }
        }

        @Override
        public void close() {
            held.computeIfPresent(account, (name, total) -> total == taken ? null : total - taken);
        }
    }
}
