package dev.sluice.benchmarks.load;

import java.util.stream.Stream;

/** What the upstream serves: compact JSON that a parser and a writer give back byte for byte. */
public enum Document {
  SMALL(300),
  MODEST(5_000),
  MEDIUM(100_000),
  LARGE(10_000_000);

  private final int bytes;

  Document(int bytes) {
    this.bytes = bytes;
  }

  public static Document of(int bytes) {
    return Stream.of(values())
        .filter(document -> document.bytes == bytes)
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("No reply has " + bytes + " bytes"));
  }

  public int bytes() {
    return bytes;
  }

  public String path() {
    return "/" + bytes + ".json";
  }

  public String text() {
    StringBuilder text = new StringBuilder("{\"places\":[");
    for (int i = 0; text.length() < bytes - 160; i++) {
      text.append(i == 0 ? "" : ",")
          .append("{\"rank\":" + i + ",\"name\":\"" + i + " Harbour Street, Old Town\",")
          .append("\"latitude\":47.37,\"longitude\":8.54,\"tags\":[\"road\",\"paved\"],")
          .append("\"open\":true}");
    }
    text.append("],\"note\":\"");
    return text + "x".repeat(bytes - text.length() - 2) + "\"}";
  }
}
