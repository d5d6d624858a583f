package dev.kernelgen.internal.render;

import static dev.kernelgen.internal.render.Models.hash;
import static dev.kernelgen.internal.render.Models.list;
import static dev.kernelgen.internal.render.Models.number;
import static dev.kernelgen.internal.render.Models.text;

import dev.kernelgen.internal.render.Instances.Instance;
import dev.kernelgen.internal.select.Outcomes;
import freemarker.template.TemplateModel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A catalog's {@link Instances} as templates see them. */
final class InstanceModels implements Models.Hash {
  /** Where a built kernel stands in {@link Instances#byType}. */
  private record Place(int list, int position) {}

  private final Outcomes outcomes;
  private final KernelModels kernels;
  private final Instances instances;
  private final Map<Integer, Place> places = new HashMap<>();
  private @Nullable List<List<Instance>> byType;

  InstanceModels(Outcomes outcomes, KernelModels kernels) {
    this.outcomes = outcomes;
    this.kernels = kernels;
    this.instances = Instances.of(outcomes);
  }

  @Override
  public @Nullable TemplateModel get(String key) {
    return switch (key) {
      case "kernels" -> list(instances.kernels(), this::instance);
      case "built" -> list(instances.built(), this::instance);
      case "stubs" -> list(instances.stubs(), this::instance);
      case "excluded" -> list(instances.excluded(), this::instance);
      case "byType" -> list(byType(), some -> list(some, this::instance));
      case "placeByIndex" -> {
        byType();
        yield list(outcomes.inventory().rows(), row -> place(places.get(row.index())));
      }
      default -> null;
    };
  }

  /** Made on demand, since only a dispatcher needs one function for each kernel. */
  private List<List<Instance>> byType() {
    if (byType == null) {
      byType = instances.byType(outcomes.inventory());
      for (int list = 0; list < byType.size(); list++) {
        List<Instance> some = byType.get(list);
        for (int at = 0; at < some.size(); at++) {
          places.put(some.get(at).row().index(), new Place(list, at));
        }
      }
    }
    return byType;
  }

  private static TemplateModel place(@Nullable Place place) {
    return hash(
        key ->
            place == null
                ? null
                : switch (key) {
                  case "list" -> number(place.list);
                  case "position" -> number(place.position);
                  default -> null;
                });
  }

  private TemplateModel instance(Instance instance) {
    return hash(
        key ->
            switch (key) {
              case "row" -> kernels.kernel(instance.row());
              case "header" -> text(instance.headers());
              case "namespace" -> text(instance.namespace());
              case "declarations" -> list(instance.declarations(), Instantiation::model);
              case "name" -> text(instance.function().name());
              case "type" -> text(instance.function().type());
              default -> null;
            });
  }
}
