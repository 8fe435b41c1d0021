package dev.sluice.plugin.web;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.sluice.spi.Charge;
import dev.sluice.spi.JobRequirements;
import dev.sluice.spi.JobResources;
import dev.sluice.spi.Tool;
import dev.sluice.spi.error.LLMReadableCheckedException;
import java.net.URI;
import java.util.Optional;

/** Saves a file in the download folder. */
record Download(WebClient client) implements Tool<Download.Input, SavedFile> {
  record Input(
      @JsonPropertyDescription("An http or https URL") String url,
      @JsonPropertyDescription(
              "The file's name, without a folder; by default the last part of the URL's path")
          Optional<String> name) {
    Input {
      DownloadFolder.checkName(fileName(name, WebAddress.parse(url)));
    }
  }

  @Override
  public String getName() {
    return "download";
  }

  @Override
  public String getDescription() {
    return "Saves the file at a public URL in the download folder, and returns its path. It never replaces a file, and is safe to repeat.";
  }

  @Override
  public Class<Input> getInputType() {
    return Input.class;
  }

  @Override
  public boolean isIdempotent() {
    return true;
  }

  @Override
  public JobRequirements getRequirements(Input input) {
    return client.newRequirements(Charge.toHost(WebAddress.parse(input.url())));
  }

  @Override
  public SavedFile execute(Input input, JobResources resources) throws LLMReadableCheckedException {
    URI url = WebAddress.parse(input.url());
    return client.download(url, fileName(input.name(), url));
  }

  private static String fileName(Optional<String> given, URI url) {
    return given.orElseGet(() -> WebAddress.fileName(url));
  }
}
