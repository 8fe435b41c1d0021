/**
 * The arithmetic of limits over an injected clock, and the store that keeps it in memory. It knows
 * no files, starts no threads and never waits.
 */
@NullMarked
package dev.sluice.core.limit;

import org.jspecify.annotations.NullMarked;
