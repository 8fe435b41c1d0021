/**
 * The limit store that a machine's processes share through a folder.
 *
 * <p>Each process keeps a {@code Replica} of the ledgers in memory. For each operation, {@code
 * FileStore} has {@code SharedLedgers} lock the {@code StateFolder} and catch up on the {@code
 * Journal}. It then decides, and writes what it decided, within that {@code Turn}.
 */
@NullMarked
package dev.sluice.core.limit.file;

import org.jspecify.annotations.NullMarked;
