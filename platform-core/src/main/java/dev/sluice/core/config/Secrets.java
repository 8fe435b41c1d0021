package dev.sluice.core.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.spi.Secret;
import java.util.ArrayList;
import java.util.Base64;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hc.core5.net.PercentCodec;

/**
 * Takes secrets out of texts that are about to be shown.
 *
 * <p>A service may echo a credential in the form in which it was sent, so each is also found
 * URL-encoded, JSON-escaped and inside Base64. It is safe to use from any thread.
 */
public final class Secrets {
  /** A shorter text also occurs inside ordinary words, so it is masked only where it is alone. */
  private static final int DISTINCTIVE_LENGTH = 5;

  static final Pattern USER_INFO = Pattern.compile("(?<=://)([^/?#\\s]+)(?=@)");

  private final Set<String> known = ConcurrentHashMap.newKeySet();
  private volatile Patterns patterns = new Patterns(0, List.of());

  /** The patterns for the first so many secrets; they are compiled only once a text needs them. */
  private record Patterns(int secrets, List<Pattern> all) {}

  /** Has a text masked from now on. */
  void add(String secret) {
    if (!secret.isBlank()) {
      known.add(secret.strip());
    }
  }

  /** Returns the text with a mask in place of each secret. */
  public String redact(String text) {
    if (known.isEmpty()) {
      return text;
    }
    // Secrets may overlap, so all are found before any is replaced.
    BitSet hidden = new BitSet();
    for (Pattern pattern : currentPatterns()) {
      for (Matcher match = pattern.matcher(text); match.find(); ) {
        hidden.set(match.start(), match.end());
      }
    }
    StringBuilder shown = new StringBuilder();
    int from = 0;
    for (int start = hidden.nextSetBit(0); start >= 0; start = hidden.nextSetBit(from)) {
      shown.append(text, from, start).append(Secret.MASK);
      from = hidden.nextClearBit(start);
    }
    return from == 0 ? text : shown.append(text, from, text.length()).toString();
  }

  /**
   * Has the password of each URL in a text masked. With no colon, the whole is taken as a token.
   */
  public void addPasswordsIn(String text) {
    for (Matcher url = USER_INFO.matcher(text); url.find(); ) {
      String password = url.group(1).substring(url.group(1).indexOf(':') + 1);
      add(password);
      add(PercentCodec.decode(password, UTF_8));
    }
  }

  private List<Pattern> currentPatterns() {
    Patterns current = patterns;
    if (current.secrets() != known.size()) {
      List<String> secrets = List.copyOf(known);
      List<Pattern> all = new ArrayList<>();
      for (String secret : secrets) {
        all.add(inAnySpelling(secret));
        base64Forms(secret).forEach(form -> all.add(inAnySpelling(form)));
      }
      current = new Patterns(secrets.size(), all);
      patterns = current;
    }
    return current.all();
  }

  /** Base64 spells a text in three ways, depending on how many bytes come before it. */
  private static List<String> base64Forms(String secret) {
    List<String> forms = new ArrayList<>();
    int bytes = secret.getBytes(UTF_8).length;
    for (int before = 0; before < 3; before++) {
      byte[] shifted = (" ".repeat(before) + secret).getBytes(UTF_8);
      for (Base64.Encoder encoder : List.of(Base64.getEncoder(), Base64.getUrlEncoder())) {
        String whole = encoder.encodeToString(shifted);
        int first = Math.ceilDiv(before * 8, 6);
        forms.add(whole.substring(first));
        forms.add(whole.substring(first, (before + bytes) * 8 / 6));
      }
    }
    return forms.stream().filter(form -> form.length() >= DISTINCTIVE_LENGTH).distinct().toList();
  }

  private static Pattern inAnySpelling(String text) {
    StringBuilder regex = new StringBuilder();
    text.codePoints().forEach(character -> regex.append(spellings(character)));
    return Pattern.compile(
        text.length() >= DISTINCTIVE_LENGTH
            ? regex.toString()
            : "(?<!\\p{Alnum})" + regex + "(?!\\p{Alnum})");
  }

  /** Encoders differ in what they escape, so each character may come in any of its forms. */
  private static String spellings(int character) {
    String plain = Character.toString(character);
    if (character < 128 && Character.isLetterOrDigit(character)) {
      return plain;
    }
    StringBuilder jsonEscape = new StringBuilder();
    plain.chars().forEach(unit -> jsonEscape.append("\\\\u%04x".formatted(unit)));
    String percentEscape = HexFormat.of().withPrefix("%").formatHex(plain.getBytes(UTF_8));
    StringJoiner forms = new StringJoiner("|", "(?:", ")");
    forms.add("(?i:" + percentEscape + "|" + jsonEscape + ")");
    switch (character) {
      case ' ' -> forms.add("\\+");
      case '\n' -> forms.add("\\\\n");
      case '\r' -> forms.add("\\\\r");
      case '\t' -> forms.add("\\\\t");
      case '"', '\\', '/' -> forms.add(Pattern.quote("\\" + plain));
      default -> {}
    }
    return forms.add(Pattern.quote(plain)).toString();
  }
}
