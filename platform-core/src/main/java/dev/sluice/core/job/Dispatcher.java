package dev.sluice.core.job;

import dev.sluice.core.Call;
import dev.sluice.core.CallOptions;
import dev.sluice.core.admission.Gate;
import dev.sluice.core.admission.Reports;
import dev.sluice.core.model.Models;
import dev.sluice.core.plugin.LoadedTool;
import dev.sluice.core.plugin.PluginSet;
import dev.sluice.core.pool.HttpPool;
import dev.sluice.core.time.Scheduler;
import dev.sluice.spi.error.LLMReadableCheckedException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Checks each call on its caller's thread, and answers it from the cache, a job under way or a new
 * job.
 */
public final class Dispatcher {
  final Gate gate;
  final HttpPool pool;
  final Models models;
  final Scheduler scheduler;
  final ResultCache cache;
  final Runs runs;
  final BackOffs backOffs;
  final Unanswered unanswered = new Unanswered();

  private final PluginSet plugins;
  private final Planner planner;

  public Dispatcher(
      PluginSet plugins,
      Gate gate,
      HttpPool pool,
      Models models,
      CacheSettings cache,
      Scheduler scheduler) {
    this.plugins = plugins;
    this.gate = gate;
    this.pool = pool;
    this.models = models;
    this.scheduler = scheduler;
    this.cache = new ResultCache(cache.maxSize(), scheduler);
    this.planner = new Planner(pool.services(), models);
    this.runs = new Runs(scheduler);
    this.backOffs = new BackOffs(scheduler);
    plugins.onToolsChanged(this.cache::stopSharing);
  }

  public Call submit(String tool, Object input, CallOptions options) {
    Answer answer = new Answer(options, this);
    dispatch(tool, input, answer, null);
    return answer;
  }

  /** Refuses the jobs that have not started, and returns whether the others ended in time. */
  public boolean drain(Duration patience) {
    gate.drain();
    backOffs.finishAll();
    return runs.awaitNone(patience);
  }

  /** Stops every job, and waits until each has given back what it held and answered. */
  public void close() {
    unanswered.awaitAfter(
        () -> {
          gate.close();
          backOffs.finishAll();
          runs.stopAll();
        });
    gate.flush();
  }

  /** Sees to it that the answer completes. It throws nothing, whatever the tool's own code does. */
  void dispatch(String name, Object given, Answer answer, @Nullable Run parent) {
    try {
      if (runs.isClosed()) {
        throw Reports.closed();
      }
      LoadedTool tool = retain(name);
      start(tool.plugin().callAndRelease(() -> planner.plan(tool, given)), answer, parent);
    } catch (Throwable thrown) {
      answer.completeExceptionally(Failures.of(thrown, name, pool));
    }
  }

  /** Returns a tool's current version, which stays loaded until it is released. */
  LoadedTool retain(String name) throws LLMReadableCheckedException {
    while (true) {
      LoadedTool tool = plugins.tool(name);
      if (tool.plugin().retain()) {
        return tool;
      }
      if (runs.isClosed()) {
        throw Reports.closed();
      }
    }
  }

  private void start(Job.Plan plan, Answer answer, @Nullable Run parent) {
    ResultCache.Key key = plan.key();
    while (true) {
      JsonNode kept = key == null ? null : cache.find(key, plan.input().tool());
      if (kept != null) {
        answer.complete(kept);
        return;
      }
      Job job = new Job(this, plan, answer, parent);
      // A nested call goes to the front, so it must not join a job at the back, or its own parent.
      Job shared = key == null || parent != null ? null : cache.share(key, job);
      if (shared == null) {
        answer.follow(job);
        job.enqueue();
        if (key != null && answer.options.batch()) {
          // A more urgent caller may join, and the job then waits as that one would.
          limitWait(answer);
        }
        return;
      }
      if (shared.join(answer)) {
        answer.follow(shared);
        limitWait(answer);
        return;
      }
      cache.forget(shared); // It has just ended, so its result may be kept by now.
    }
  }

  /** Holds one caller of a shared job to its own longest wait. */
  private void limitWait(Answer answer) {
    Duration allowed = answer.options.maxWait();
    if (allowed != null) {
      refuseIfWaiting(answer, allowed, allowed);
      Scheduler.Timer deadline =
          scheduler.schedule(
              Scheduler.micros(allowed),
              () -> scheduler.execute(() -> refuseIfWaiting(answer, allowed, Duration.ZERO)));
      answer.whenComplete((result, failure) -> deadline.cancel());
    }
  }

  private static void refuseIfWaiting(Answer answer, Duration allowed, Duration left) {
    answer
        .waiting()
        .filter(wait -> wait.expected().compareTo(left) >= 0)
        .ifPresent(wait -> answer.completeExceptionally(Reports.tooLong(wait, allowed)));
  }
}
