package dev.sluice.core.plugin;

import dev.sluice.spi.http.AbstractApiClient;
import dev.sluice.spi.limit.LimitStore;
import dev.sluice.spi.model.ChatModel;
import dev.sluice.spi.model.EmbeddingModel;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One version of a plugin that registered successfully. */
public final class LoadedPlugin {
  private final String id;
  private final Version version;
  private final List<RegisteredClient> clients;
  private final Map<String, LimitStore.Factory> limitStores;
  private final @Nullable ChatModel chatModel;
  private final @Nullable EmbeddingModel embeddingModel;

  LoadedPlugin(
      String id,
      Version version,
      List<RegisteredClient> clients,
      Map<String, LimitStore.Factory> limitStores,
      @Nullable ChatModel chatModel,
      @Nullable EmbeddingModel embeddingModel) {
    this.id = id;
    this.version = version;
    this.clients = List.copyOf(clients);
    this.limitStores = Map.copyOf(limitStores);
    this.chatModel = chatModel;
    this.embeddingModel = embeddingModel;
  }

  public String id() {
    return id;
  }

  public List<RegisteredClient> clients() {
    return clients;
  }

  /** Returns the limit stores that it offers, by type. Retain it while one of them is open. */
  public Map<String, LimitStore.Factory> limitStores() {
    return limitStores;
  }

  public @Nullable ChatModel chatModel() {
    return chatModel;
  }

  public @Nullable EmbeddingModel embeddingModel() {
    return embeddingModel;
  }

  /**
   * Returns a client of this plugin, or of one whose module it requires.
   *
   * @throws IllegalArgumentException if there is none of that type
   */
  public <T extends AbstractApiClient> T client(Class<T> type) {
    return Stream.concat(clients.stream(), version.requiredClients())
        .map(RegisteredClient::client)
        .filter(type::isInstance)
        .map(type::cast)
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "Neither the plugin %s nor one whose module it requires has added a %s."
                        .formatted(id, type.getName())));
  }

  /** Runs its code under its own context class loader, and then ends one {@link #retain}. */
  public <T, E extends Exception> T callAndRelease(Work<T, E> work) throws E {
    Thread thread = Thread.currentThread();
    ClassLoader own = thread.getContextClassLoader();
    thread.setContextClassLoader(version.classLoader());
    try {
      return work.call();
    } finally {
      thread.setContextClassLoader(own);
      release();
    }
  }

  /**
   * Keeps this version loaded until {@link #release}. Hold it around all use of the plugin's code,
   * the binding of input included.
   *
   * @return false if it is unloaded already; look the tool up again to get its successor
   */
  public boolean retain() {
    return version.lifetime().retain();
  }

  /** Ends one successful {@link #retain}. It runs no plugin code on the calling thread. */
  public void release() {
    version.lifetime().release();
  }

  @Override
  public String toString() {
    return id;
  }

  /** Something that uses a plugin's code. */
  public interface Work<T, E extends Exception> {
    T call() throws E;
  }
}
