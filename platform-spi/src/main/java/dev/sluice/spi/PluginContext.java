package dev.sluice.spi;

import dev.sluice.spi.http.AbstractApiClient;
import dev.sluice.spi.http.HttpSettings;
import dev.sluice.spi.limit.LimitStore;
import dev.sluice.spi.model.ChatModel;
import dev.sluice.spi.model.EmbeddingModel;

/** What a plugin may read and add during {@link Plugin#register}. */
public interface PluginContext {
  /**
   * Reads the section {@code [plugins.<id>]} into a record: {@code base-url} fills {@code baseUrl}.
   *
   * <p>A component is required unless it is an {@code Optional}, {@code @Nullable} or has a {@link
   * Default}. Where a required one is not set, this does not return, and the plugin is left {@code
   * needs-setup}.
   */
  <T> T getSettings(Class<T> type);

  /** Returns the operator's {@code [http]} settings. */
  HttpSettings getHttpSettings();

  /**
   * Makes a service known under the client's name and base URL. Once the plugin is active, the
   * limits hold for every request to that URL, whoever sends it; they do not yet hold inside {@code
   * register}. Operators replace them under {@code [limits.<service>]}.
   */
  void addClient(AbstractApiClient client, Limit... limits);

  /** Offers a tool to callers. */
  void addTool(Tool<?, ?> tool);

  /**
   * Returns a client added by this plugin, or by a plugin whose module this one {@code requires}.
   *
   * @throws IllegalArgumentException if there is no such client
   */
  <T extends AbstractApiClient> T getClient(Class<T> type);

  /**
   * Offers this plugin's one language model to the tools of all plugins. Where several are offered,
   * operators choose by the plugin's id, with {@code models.chat}.
   */
  void setChatModel(ChatModel model);

  /** Like {@link #setChatModel}, for {@code models.embeddings}. */
  void setEmbeddingModel(EmbeddingModel model);

  /** Offers a limit store, which operators choose with {@code store.type}. */
  void addLimitStore(String type, LimitStore.Factory factory);

  /**
   * Has a resource closed once this version of the plugin is unloaded and its last job has ended.
   */
  void onClose(AutoCloseable resource);

  /**
   * Returns an exception to throw from {@code register}, leaving the plugin {@code needs-setup}.
   *
   * @param setting the full key that is missing, such as {@code http.contact}
   * @param reason why it is needed, as a phrase that can follow "because"
   */
  RuntimeException needsSetup(String setting, String reason);
}
