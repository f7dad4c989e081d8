package dev.sluice.jdbc;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;

/** A host's pool of one connection that, unlike HikariCP, resets nothing. It may be asked for nothing else. */
final class BarePool {
    private final Connection connection;
    private final AtomicInteger onLoan = new AtomicInteger();

    BarePool(Connection connection) {
        this.connection = connection;
    }

    int onLoan() {
        return onLoan.get();
    }

    DataSource dataSource() {
        return proxy(DataSource.class, (pool, method, arguments) -> {
            if (!method.getName().equals("getConnection")) {
                throw new AssertionError("A host's pool was told to " + method.getName());
            }
            onLoan.incrementAndGet();
            return loan();
        });
    }

    private Connection loan() {
        return proxy(Connection.class, (lent, method, arguments) -> {
            if (method.getName().equals("close")) {
                onLoan.decrementAndGet();
                return null;
            }
            try {
                return method.invoke(connection, arguments);
            } catch (InvocationTargetException failure) {
                throw failure.getCause();
            }
        });
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        Class<?>[] interfaces = {type, AutoCloseable.class};
        return type.cast(Proxy.newProxyInstance(BarePool.class.getClassLoader(), interfaces, handler));
    }
}
