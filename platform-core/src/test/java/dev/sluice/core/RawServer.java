package dev.sluice.core;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** A plain socket on loopback that answers by a script, for what WireMock will not do. */
public final class RawServer implements AutoCloseable {
  public static final String OK = reply("200 OK", "", "{}");

  /** What the server does with one connection. */
  public interface Script {
    void serve(Peer peer) throws Exception;
  }

  /** What the server does with one request. */
  public interface Responder {
    String answer(String head) throws Exception;
  }

  public final List<String> requests = new CopyOnWriteArrayList<>();
  public final AtomicInteger accepted = new AtomicInteger();
  public final AtomicInteger ended = new AtomicInteger();

  private final ServerSocket listener = new ServerSocket(0, 2000, InetAddress.getLoopbackAddress());
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final Thread acceptor;

  public RawServer(Script script) throws IOException {
    acceptor = Thread.startVirtualThread(() -> acceptAll(script));
  }

  public static RawServer answering(Responder responder) throws IOException {
    return new RawServer(
        peer -> {
          for (String head = peer.read(); head != null; head = peer.read()) {
            peer.write(responder.answer(head));
          }
        });
  }

  /** Returns a server that reads requests and never answers. */
  public static RawServer silent() throws IOException {
    return answering(head -> "");
  }

  public static String reply(String status, String headers, String body) {
    return "HTTP/1.1 "
        + status
        + "\r\n"
        + headers
        + "Content-Length: "
        + body.length()
        + "\r\n\r\n"
        + body;
  }

  public int port() {
    return listener.getLocalPort();
  }

  public String url() {
    return "http://127.0.0.1:" + port();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    try {
      acceptor.join(5000); // The port takes connections until the thread has left accept.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  private void acceptAll(Script script) {
    try {
      while (true) {
        Socket socket = listener.accept();
        accepted.incrementAndGet();
        sockets.add(socket);
        Thread.startVirtualThread(() -> serve(socket, script));
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }

  private void serve(Socket socket, Script script) {
    try (socket) {
      script.serve(new Peer(socket));
    } catch (Exception dropped) {
      // Clients here often hang up on purpose.
    }
    ended.incrementAndGet();
  }

  /** The other end of one connection. Text stands for bytes, one for one. */
  public final class Peer {
    public final Socket socket;
    private final BufferedReader lines;

    Peer(Socket socket) throws IOException {
      this.socket = socket;
      this.lines = new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1));
    }

    /** Returns the head of the next request, or null once the client has closed. */
    public String read() throws IOException {
      StringBuilder head = new StringBuilder();
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        if (line.isEmpty()) {
          requests.add(head.toString());
          return head.toString();
        }
        head.append(line).append('\n');
      }
      return null;
    }

    public void write(String text) throws IOException {
      socket.getOutputStream().write(text.getBytes(ISO_8859_1));
    }
  }
}
