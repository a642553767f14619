#include <shapekit/info.h>
#include <shapekit/text.h>

#include <fmt/core.h>

#include <cmath>

#include "command.h"
#include "inputs.h"
#include "output.h"

namespace shapekit::tool {
namespace {

std::string json_entry(const MeasuredBody& measured) {
    const auto& [body, mass, bounds] = measured;
    // Adding 0 turns -0 into 0.
    return fmt::format(
        R"({{"name": {}, "shapes": {}, "pieces": {}, "area": {}, "centroid": [{}, {}], )"
        R"("inertia": {}, "bounds": [{}, {}, {}, {}]}})",
        json_string(body.name), body.shape_count, body.compound.pieces().size(), mass.area,
        mass.centroid.x + 0.0, mass.centroid.y + 0.0, mass.inertia, bounds.min.x + 0.0,
        bounds.min.y + 0.0, bounds.max.x + 0.0, bounds.max.y + 0.0);
}

std::string text_entry(const MeasuredBody& measured) {
    const auto& [body, mass, bounds] = measured;
    const double noise = 1e-12 * (bounds.max.x - bounds.min.x + bounds.max.y - bounds.min.y);
    const auto point = [&](Vec2 v) {
        return fmt::format("({:.7g}, {:.7g})", std::abs(v.x) < noise ? 0 : v.x,
                           std::abs(v.y) < noise ? 0 : v.y);
    };
    const std::size_t pieces = body.compound.pieces().size();
    return fmt::format(
        "{}\n  shapes    {}{}\n  area      {:.7g}\n  centroid  {}\n  inertia   {:.7g}\n  bounds    "
        "{} to {}\n",
        styled(terminal_text(body.name), TextStyle::bold), body.shape_count,
        pieces == body.shape_count ? "" : fmt::format(" ({} pieces after repair)", pieces),
        mass.area, point(mass.centroid), mass.inertia, point(bounds.min), point(bounds.max));
}

class Info final : public Command {
public:
    About about() const override {
        return {
            "info",
            "Show each body's area, centroid, inertia and bounds",
            {"shapekit info crate.shape", "shapekit info pack.shapeb --body hero --format json"}};
    }

    void describe(Options& options) override {
        options.argument("FILE", path_, "A shape file of any format, or - for stdin");
        options.text("--body", "NAME", load_.body, "Show this body only");
        describe_scale(options, load_);
        describe_imports(options, load_.importing);
        shapes_.describe(options);
        options.choice("--format", json_, {{"text", false}, {"json", true}}, "How to print it");
        options.threads(load_.threads);
    }

    Exit run() override {
        const Result<MeasuredFile> file =
            measure_file(path_, shapes_.projects(), load_, view_input);
        if (!file) return fail(file.error());
        report(file->findings);
        const std::vector<MeasuredBody>& bodies = file->bodies;
        if (json_) print("{\"bodies\": [\n  ");
        for (std::size_t i = 0; i < bodies.size(); ++i) {
            if (i > 0) print(json_ ? ",\n  " : "\n");
            print(json_ ? json_entry(bodies[i]) : text_entry(bodies[i]));
        }
        if (json_) print("]}\n");
        return Exit::done;
    }

private:
    std::string path_;
    LoadOptions load_;
    ShapeFlags shapes_;
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> info_command() { return std::make_unique<Info>(); }

}  // namespace shapekit::tool
