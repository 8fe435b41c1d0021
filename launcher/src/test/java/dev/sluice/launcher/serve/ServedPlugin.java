package dev.sluice.launcher.serve;

import dev.sluice.spi.Content;
import dev.sluice.spi.JobRequirements;
import dev.sluice.spi.JobResources;
import dev.sluice.spi.Plugin;
import dev.sluice.spi.PluginContext;
import dev.sluice.spi.Tool;
import dev.sluice.spi.error.LLMReadableCheckedException;
import dev.sluice.spi.http.AbstractApiClient;
import java.net.URI;
import java.util.Base64;
import java.util.Optional;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.JacksonSerializable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.jsontype.TypeSerializer;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.POJONode;
import tools.jackson.databind.util.RawValue;

/** Tools for the server's tests. {@code get} calls an {@link Upstream}. */
public final class ServedPlugin implements Plugin {
  static final String PNG =
      "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==";

  /** With {@code holdLoading}, the plugin does not load until the upstream lets it. */
  public record Settings(URI baseUrl, Optional<Boolean> holdLoading) {}

  public record Words(String text, Optional<Long> number) {}

  public record Where(String path) {}

  public record Nothing() {}

  @Override
  public String getId() {
    return "served";
  }

  @Override
  public void register(PluginContext context) throws Exception {
    Settings settings = context.getSettings(Settings.class);
    if (settings.holdLoading().orElse(false)) {
      settings.baseUrl().resolve("/hold").toURL().openStream().close();
    }
    Client client = new Client(settings.baseUrl());
    context.addClient(client);
    context.addTool(new Echo());
    context.addTool(new Get(client));
    context.addTool(new Picture());
  }

  static final class Client extends AbstractApiClient {
    private final URI baseUrl;

    Client(URI baseUrl) {
      this.baseUrl = baseUrl;
    }

    @Override
    protected String getServiceName() {
      return "upstream";
    }

    @Override
    protected String getBaseUrl() {
      return baseUrl.toString();
    }

    JsonNode fetch(String path) throws LLMReadableCheckedException {
      return get(path);
    }
  }

  abstract static class Named<I, O> implements Tool<I, O> {
    private final String name;
    private final Class<I> input;

    Named(String name, Class<I> input) {
      this.name = name;
      this.input = input;
    }

    @Override
    public String getName() {
      return name;
    }

    @Override
    public String getDescription() {
      return "A description with <img src=x onerror=alert(1)> in it.";
    }

    @Override
    public Class<I> getInputType() {
      return input;
    }
  }

  static final class Echo extends Named<Words, Words> {
    Echo() {
      super("echo", Words.class);
    }

    @Override
    public boolean isReadOnly() {
      return true;
    }

    @Override
    public Words execute(Words input, JobResources resources) throws Exception {
      System.out.println("noise");
      switch (input.text()) {
        case "nothing" -> {
          return null;
        }
        case "ramble" -> throw new IllegalStateException("🌊".repeat(1_000_000));
        case "child" ->
            new ProcessBuilder("sh", "-c", "printf chatter; cat").inheritIO().start().waitFor();
        default -> {}
      }
      return input;
    }
  }

  static final class Get extends Named<Where, JsonNode> {
    private final Client client;

    Get(Client client) {
      super("get", Where.class);
      this.client = client;
    }

    @Override
    public JobRequirements getRequirements() {
      JobRequirements requirements = new JobRequirements();
      requirements.addService("upstream");
      return requirements;
    }

    @Override
    public JsonNode execute(Where input, JobResources resources) throws Exception {
      return switch (input.path()) {
        case "raw" -> {
          resources.reportProgress(1, 1, "Passing it on");
          yield JsonNodeFactory.instance.objectNode().putRawValue("raw", new RawValue("[\r\n1\n]"));
        }
        case "huge" -> new POJONode(new TooLargeToWrite());
        default -> client.fetch(input.path());
      };
    }
  }

  static final class TooLargeToWrite extends JacksonSerializable.Base {
    @Override
    public void serialize(JsonGenerator json, SerializationContext context) {
      throw new OutOfMemoryError("Java heap space");
    }

    @Override
    public void serializeWithType(
        JsonGenerator json, SerializationContext context, TypeSerializer type) {
      serialize(json, context);
    }
  }

  static final class Picture extends Named<Nothing, Content> {
    Picture() {
      super("picture", Nothing.class);
    }

    @Override
    public Content execute(Nothing input, JobResources resources) {
      return Content.text("A dot").and(Content.image(Base64.getDecoder().decode(PNG), "image/png"));
    }
  }
}
