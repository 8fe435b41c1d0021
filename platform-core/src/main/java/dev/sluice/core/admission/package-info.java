/**
 * The gate: who may start or send, and in which order. It knows limits, but not HTTP.
 *
 * <p>A {@code Waiter} joins the {@code Lane} of those with the same demand. The {@code Referee}
 * looks at the lanes that the {@code Agenda} has woken, and either finds a {@code Stop} for each or
 * hands its head to the {@code Gate}, which puts a {@code Question} to the store. What is granted
 * goes into the job's {@code Holdings}, and each {@code Permit} from there into the {@code Pass} of
 * a request.
 */
@NullMarked
package dev.sluice.core.admission;

import org.jspecify.annotations.NullMarked;
