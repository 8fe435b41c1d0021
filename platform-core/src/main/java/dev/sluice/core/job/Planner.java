package dev.sluice.core.job;

import dev.sluice.core.admission.Demand;
import dev.sluice.core.admission.Need;
import dev.sluice.core.admission.Service;
import dev.sluice.core.model.Models;
import dev.sluice.core.plugin.LoadedTool;
import dev.sluice.core.pool.ServiceDirectory;
import dev.sluice.core.time.Scheduler;
import dev.sluice.spi.Charge;
import dev.sluice.spi.JobRequirements;
import dev.sluice.spi.error.LLMReadableCheckedException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Checks a call's input, and works out what its job will need. This runs the tool's own code. */
record Planner(ServiceDirectory services, Models models) {
  Job.Plan plan(LoadedTool tool, Object given) throws LLMReadableCheckedException {
    Input.Bound input = Input.of(tool, given);
    String name = tool.info().name();
    JobRequirements requirements = tool.tool().getRequirements(input.value());
    List<Need> needs = needs(name, tool.plugin().id(), requirements);
    for (Models.Reservation model : models.reserve(requirements)) {
      List<Need> more = needs(name, model.plugin(), model.requirements());
      needs = Need.merged(Stream.concat(needs.stream(), more.stream()).toList(), Math::max);
    }
    return new Job.Plan(
        input,
        requirements.requiresHttpConnection() ? new Demand(true, needs) : Demand.NOTHING,
        Scheduler.micros(requirements.getTimeout()),
        tool.tool().getCacheDuration().isPositive()
            ? new ResultCache.Key(name, input.canonical())
            : null);
  }

  private List<Need> needs(String tool, String plugin, JobRequirements requirements)
      throws LLMReadableCheckedException {
    List<Need> needs = List.of();
    for (Map.Entry<String, List<Charge>> declared : requirements.getServices().entrySet()) {
      Service service = services.named(declared.getKey(), plugin);
      if (service == null) {
        throw new LLMReadableCheckedException(
            "The tool %s declares the service %s, which no active plugin adds; the operator must install or set up that plugin."
                .formatted(tool, declared.getKey()));
      }
      List<Need> more = service.needs(declared.getValue());
      needs = needs.isEmpty() ? more : Stream.concat(needs.stream(), more.stream()).toList();
    }
    return needs;
  }
}
