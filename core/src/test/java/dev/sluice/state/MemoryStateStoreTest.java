package dev.sluice.state;

class MemoryStateStoreTest extends StateStoreContractTest {
    private final StateStore store = StateStore.inMemory();

    @Override
    protected StateStore open() {
        return store;
    }
}
