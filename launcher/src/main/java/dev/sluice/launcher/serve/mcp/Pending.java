package dev.sluice.launcher.serve.mcp;

import java.util.concurrent.CompletableFuture;
import org.apache.hc.core5.http.HttpStatus;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A request that is being served. It ends once, whoever gets there first, and is silent after. */
final class Pending {
  final Request request;
  final Channel channel;

  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
  private final Runnable forget;
  private boolean over;

  /** Takes what frees the request's id, which must happen before the client hears of the end. */
  Pending(Request request, Channel channel, Runnable forget) {
    this.request = request;
    this.channel = channel;
    this.forget = forget;
  }

  /** A step that answers the request or arranges for that. */
  interface Step {
    void run() throws RpcException;
  }

  /** Runs a step, and answers with an error if it fails in any way. */
  void attempt(Step step) {
    try {
      if (!ended.isDone()) {
        step.run();
      }
    } catch (RpcException e) {
      end(() -> channel.fail(request.id(), e));
    } catch (RuntimeException | Error fault) {
      end(() -> channel.fail(request.id(), RpcException.internal(fault)));
    }
  }

  synchronized void inform(JsonNode notification) {
    if (!over) {
      channel.inform(notification);
    }
  }

  void answer(ObjectNode result) {
    end(() -> channel.reply(HttpStatus.SC_OK, request.answer(result)));
  }

  void cancel() {
    end(channel::drop);
  }

  /** Completes when the request has ended in any way. */
  CompletableFuture<?> ended() {
    return ended;
  }

  private void end(Runnable lastMessage) {
    synchronized (this) {
      if (over) {
        return;
      }
      over = true;
    }
    forget.run();
    try {
      lastMessage.run();
    } catch (RuntimeException | Error unwritable) {
      channel.fail(request.id(), RpcException.internal(unwritable));
    } finally {
      ended.complete(true);
    }
  }
}
