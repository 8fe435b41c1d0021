package dev.sluice.core.pool;

import dev.sluice.spi.host.Origin;
import java.net.InetAddress;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Hosts written as in {@code NO_PROXY}: domains, which take in their subdomains, addresses, either
 * with a port, CIDR blocks, or {@code *} for all.
 */
final class HostList {
  private static final Pattern WITH_PORT = Pattern.compile("(\\[.*]|[^:]*):(\\d{1,5})");
  private static final int ANY_PORT = -1;

  private final List<Entry> entries;

  HostList(Collection<String> written) {
    entries =
        written.stream()
            .map(text -> Entry.parse(text.strip().toLowerCase(Locale.ROOT)))
            .filter(entry -> !entry.host().isEmpty())
            .toList();
  }

  /**
   * Returns whether the origin is listed by its name, or by its address where it is written as one.
   */
  boolean contains(Origin origin) {
    return contains(origin, AddressBlock.literal(origin.host()).orElse(null));
  }

  /** Returns whether the origin is listed by its name, or by an address that it resolved to. */
  boolean contains(Origin origin, @Nullable InetAddress address) {
    return entries.stream().anyMatch(entry -> entry.matches(origin, address));
  }

  /** One item of the list. It has a block where its host is written as addresses. */
  private record Entry(String host, @Nullable AddressBlock block, int port) {
    static Entry parse(String text) {
      Matcher withPort = WITH_PORT.matcher(text);
      boolean hasPort = withPort.matches();
      String host = (hasPort ? withPort.group(1) : text).replaceFirst("^\\*?\\.", "");
      return new Entry(
          host,
          AddressBlock.parse(host).orElse(null),
          hasPort ? Integer.parseInt(withPort.group(2)) : ANY_PORT);
    }

    boolean matches(Origin origin, @Nullable InetAddress address) {
      if (port != ANY_PORT && port != origin.port()) {
        return false;
      }
      if (block != null) {
        return address != null && block.contains(address);
      }
      return host.equals("*") || host.equals(origin.host()) || origin.host().endsWith("." + host);
    }
  }
}
