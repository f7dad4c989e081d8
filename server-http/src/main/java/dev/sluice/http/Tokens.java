package dev.sluice.http;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.jwk.source.JWKSource;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.DefaultJOSEObjectTypeVerifier;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.nimbusds.jwt.proc.BadJWTException;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import dev.sluice.access.Account;
import dev.sluice.internal.config.OAuthSettings;
import dev.sluice.mcp.HttpRefusal;
import java.text.ParseException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;

/** Checks an issuer's access tokens for type, algorithm, signature, issuer, audience and time. Thread-safe. */
final class Tokens {
    private static final Duration CLOCK_SKEW = Duration.ofSeconds(10);
    private static final Duration KEYS_FRESH = Duration.ofMinutes(1);
    private static final Duration KEYS_AWAITED = Duration.ofSeconds(10);
    private static final Duration KEYS_KEPT_IN_OUTAGE = Duration.ofHours(1);

    /** A token with an unknown key id causes a fetch, and anyone can send one. */
    private static final Duration BETWEEN_FETCHES = Duration.ofSeconds(1);

    private final Claims claims;
    private final IssuerKeys issuer;
    private final DefaultJWTProcessor<SecurityContext> processor = new DefaultJWTProcessor<>();

    Tokens(OAuthSettings oauth) {
        this.claims = new Claims(oauth);
        this.issuer = new IssuerKeys(oauth);
        processor.setJWSTypeVerifier(new DefaultJOSEObjectTypeVerifier<>(
                JOSEObjectType.JWT, new JOSEObjectType("at+jwt"), new JOSEObjectType("application/at+jwt"), null));
        processor.setJWSKeySelector(new JWSVerificationKeySelector<>(publicKeyAlgorithms(), cached(issuer)));
        DefaultJWTClaimsVerifier<SecurityContext> verifier = new DefaultJWTClaimsVerifier<>(
                oauth.audience(),
                new JWTClaimsSet.Builder().issuer(oauth.issuer().toString()).build(),
                Set.of("sub", "exp"));
        verifier.setMaxClockSkew((int) CLOCK_SKEW.toSeconds());
        processor.setJWTClaimsSetVerifier(verifier);
    }

    /**
     * Returns the token's account.
     *
     * @throws BadJOSEException if the token is not valid, with a message fit for its sender
     * @throws HttpRefusal if it gives no role, or cannot be checked just now
     */
    Account account(String token) throws BadJOSEException, HttpRefusal {
        JWTClaimsSet verified = verify(token);
        // Nimbus takes a claim that is null for one that is there.
        if (verified.getExpirationTime() == null
                || verified.getSubject() == null
                || verified.getSubject().isBlank()) {
            throw new BadJOSEException("The token needs a subject and an expiry.");
        }
        return claims.account(verified);
    }

    private JWTClaimsSet verify(String token) throws BadJOSEException, HttpRefusal {
        try {
            return processor.process(SignedJWT.parse(token), null);
        } catch (BadJWTException wrongClaims) {
            throw new BadJOSEException("The token is refused: " + wrongClaims.getMessage(), wrongClaims);
        } catch (KeySourceException noKeys) {
            if (!issuer.hasAnswered()) {
                throw HttpRefusal.unavailable("The token cannot be checked, as its issuer's keys are out of reach.");
            }
            throw unknown(noKeys);
        } catch (ParseException | BadJOSEException | JOSEException | RuntimeException malformedOrForged) {
            throw unknown(malformedOrForged);
        }
    }

    private static BadJOSEException unknown(Exception cause) {
        return new BadJOSEException("This is neither a known key nor an access token signed by the issuer.", cause);
    }

    private static Set<JWSAlgorithm> publicKeyAlgorithms() {
        Set<JWSAlgorithm> algorithms = new HashSet<>(JWSAlgorithm.Family.RSA);
        algorithms.addAll(Set.of(JWSAlgorithm.ES256, JWSAlgorithm.ES384, JWSAlgorithm.ES512));
        return algorithms;
    }

    private static JWKSource<SecurityContext> cached(IssuerKeys issuer) {
        return JWKSourceBuilder.create(issuer)
                .cache(KEYS_FRESH.toMillis(), KEYS_AWAITED.toMillis())
                .refreshAheadCache(false)
                .rateLimited(BETWEEN_FETCHES.toMillis())
                .outageTolerant(KEYS_KEPT_IN_OUTAGE.toMillis())
                .build();
    }
}
