package dev.sluice.plugin.redis;

import dev.sluice.spi.Plugin;
import dev.sluice.spi.PluginContext;
import dev.sluice.spi.Secret;
import dev.sluice.spi.limit.LimitStore;
import java.io.IOException;
import java.util.function.Function;

/** Offers {@code store.type = "redis"}. Nothing of Jedis is loaded until that is chosen. */
public final class RedisPlugin implements Plugin {
  /** The {@code [store]} section. */
  record Settings(Secret url) {}

  @Override
  public String getId() {
    return "redis";
  }

  @Override
  public void register(PluginContext context) {
    context.addLimitStore("redis", RedisPlugin::open);
  }

  private static LimitStore open(Function<Class<?>, Object> section) throws IOException {
    Settings settings = (Settings) section.apply(Settings.class);
    return new RedisStore(new Server(RedisUrl.parse(settings.url()), Script.load()));
  }
}
