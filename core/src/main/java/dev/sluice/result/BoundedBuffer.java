package dev.sluice.result;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/** Collects bytes up to a capacity. A write past it keeps what fits and throws, so a huge value costs little. */
final class BoundedBuffer extends OutputStream {
    /** The capacity was reached. */
    static final class Full extends IOException {
        private static final long serialVersionUID = 1L;
    }

    private final int capacity;
    private byte[] bytes = new byte[512];
    private int size;

    BoundedBuffer(int capacity) {
        this.capacity = capacity;
    }

    @Override
    public void write(int value) throws Full {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] source, int offset, int length) throws Full {
        int fitting = Math.min(length, capacity - size);
        if (size + fitting > bytes.length) {
            bytes = Arrays.copyOf(bytes, (int) Math.min(capacity, Math.max(size + fitting, bytes.length * 4L)));
        }
        System.arraycopy(source, offset, bytes, size, fitting);
        size += fitting;
        if (fitting < length) {
            throw new Full();
        }
    }

    int size() {
        return size;
    }

    int capacity() {
        return capacity;
    }

    /** Returns the backing array, whose first {@link #size()} bytes are the content. */
    byte[] array() {
        return bytes;
    }

    void truncate(int newSize) {
        size = newSize;
    }
}
