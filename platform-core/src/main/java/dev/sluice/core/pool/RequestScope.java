package dev.sluice.core.pool;

import dev.sluice.spi.http.RequestRules;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.core5.concurrent.CancellableDependency;
import org.jspecify.annotations.Nullable;

/**
 * What all hops of one request share.
 *
 * @param cancellable the caller's request, where that can be aborted
 */
record RequestScope(
    Sender sender,
    RequestConfig config,
    RequestRules rules,
    HttpClientContext context,
    @Nullable CancellableDependency cancellable) {}
