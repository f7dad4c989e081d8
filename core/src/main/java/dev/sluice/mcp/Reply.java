package dev.sluice.mcp;

import org.jspecify.annotations.Nullable;

/** An answer, ready to send, and its code if it is an error. */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
record Reply(byte[] json, RpcException.@Nullable Code error) {}
