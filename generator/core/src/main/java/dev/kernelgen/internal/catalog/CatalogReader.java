package dev.kernelgen.internal.catalog;

import dev.kernelgen.internal.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Reads a built-in catalog or a user's file into a {@link Catalog}. */
public final class CatalogReader {
  static final List<String> SECTIONS =
      List.of(
          "version",
          "extends",
          "fingerprint",
          "vars",
          "axes",
          "kernels",
          "variants",
          "tags",
          "exclude",
          "requires",
          "names",
          "aliases",
          "launchers",
          "fallbacks",
          "shared",
          "placeholders",
          "answers",
          "synonyms",
          "calls",
          "host",
          "targets",
          "flags",
          "costs",
          "packing",
          "measured",
          "plans",
          "templates",
          "outputs");

  private CatalogReader() {}

  /**
   * Reads a catalog, leaving its errors in {@code problems} so that later steps can add theirs.
   *
   * @param release for a built-in catalog that is named or extended without one
   * @param variables new values for variables that the catalog has
   */
  public static Catalog read(
      String name, String release, Map<String, String> variables, Problems problems) {
    Layers layers = new Layers(release, problems);
    Fields root = new Fields(layers.read(name), problems);
    root.allow(SECTIONS);
    AxesReader axes = new AxesReader(root);
    MatcherReader matchers = new MatcherReader(root, axes);
    RulesReader rules = new RulesReader(root, axes, matchers);
    List<Product> products = new ArrayList<>();
    root.section("kernels")
        .entries()
        .values()
        .forEach(group -> products.addAll(matchers.products(group)));
    List<String> calls = root.list("calls", axis -> axis);
    root.node("calls").ifPresent(node -> calls.forEach(axis -> axes.axis(axis, node.source())));
    Origin origin = layers.origin(name);
    return new Catalog(
        origin,
        root.source(),
        root.text("fingerprint").map(Words::lower).orElse(""),
        Variables.read(root, BuiltIns.variablesOf(origin.family()), variables),
        axes.axes(),
        List.copyOf(products),
        matchers.product(root.section("variants")),
        rules.read(),
        calls.isEmpty() ? List.copyOf(axes.axes().keySet()) : calls,
        Synonyms.read(root.section("synonyms")),
        placeholders(root.section("placeholders")),
        CostsReader.packing(root),
        CostsReader.measured(root),
        NamedPlans.read(root.section("plans")),
        outputs(root.section("templates"), rules));
  }

  private static Catalog.Placeholders placeholders(Fields section) {
    section.allow(List.of("function", "launcher"));
    return new Catalog.Placeholders(
        section.text("function").orElse(""), section.text("launcher").orElse(""));
  }

  private static Outputs outputs(Fields templates, RulesReader rules) {
    templates.allow(List.of("unit", "shared", "listing"));
    if (templates.node("unit").isEmpty()) {
      templates
          .problems()
          .add(
              templates.source(),
              "no template for the files of kernels",
              "add 'extends: generic', or name one as 'unit' under 'templates'");
    }
    return new Outputs(
        templates.node("unit").flatMap(templates::location),
        templates.node("shared").flatMap(templates::location),
        templates.node("listing").flatMap(templates::location),
        rules.section("outputs", new OutputsReader(rules)::read));
  }
}
