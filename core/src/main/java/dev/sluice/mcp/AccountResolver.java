package dev.sluice.mcp;

import dev.sluice.access.Account;
import jakarta.servlet.http.HttpServletRequest;
import org.jspecify.annotations.Nullable;

/** Tells whose a request is. It is asked on every request, on the container's thread and before the body is read. */
@FunctionalInterface
public interface AccountResolver {
    /**
     * Returns the caller's account, or null to answer 401 with a plain {@code Bearer} challenge. Must not read the body.
     *
     * @throws HttpRefusal to turn the request away in some other manner
     */
    @Nullable
    Account resolve(HttpServletRequest request) throws HttpRefusal;
}
