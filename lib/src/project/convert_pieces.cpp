#include "project/convert_pieces.h"

#include <fmt/core.h>
#include <shapekit/text.h>

#include <algorithm>
#include <unordered_map>

#include "base/digest.h"
#include "base/workers.h"
#include "check/screen.h"
#include "formats/export/reshape.h"
#include "formats/materials.h"

namespace shapekit {
namespace {

/// Bodies that have the same shapes, as tiles do.
struct RecutTask {
    std::vector<AssetBody*> bodies;
    const PieceJob* job = nullptr;
    std::optional<Reduction> reduction;
    bool lost_detail = false;
    Result<void> outcome;
};

std::uint64_t digest_of_shapes(const AssetBody& body, std::size_t job) {
    Digest all;
    all.add(std::uint64_t{job}).add(digest(body.material));
    std::vector<double> storage;
    for (const Shape& shape : body.shapes) all.add(digest(view_of(shape, storage)));
    for (const Material& material : body.shape_materials) all.add(digest(material));
    return all.value();
}

Result<void> recut(RecutTask& task, std::size_t most) {
    const Standard& standard = task.job->standard;
    AssetBody body = *task.bodies.front();
    if (task.job->is_unfitted && standard.target == Target::box2d && body.shapes.size() <= most) {
        const Result<bool> lost_detail = fit_to_box2d(body, standard);
        if (!lost_detail) return lost_detail.error();
        task.lost_detail = *lost_detail && body.shapes.size() <= most;
    }
    if (body.shapes.size() > most) {
        body = *task.bodies.front();
        const Result<Reduction> reduction = limit_pieces(body, most, standard);
        if (!reduction) return reduction.error();
        task.reduction = *reduction;
    }
    for (AssetBody* each : task.bodies) {
        each->shapes = body.shapes;
        each->shape_materials = body.shape_materials;
    }
    return {};
}

std::string about(const RecutTask& task) {
    const std::string name = quote(task.bodies.front()->name);
    const std::size_t others = task.bodies.size() - 1;
    return others == 0 ? name : fmt::format("{} (and {} like it)", name, others);
}

void tell(const RecutTask& task, Conversion& said) {
    if (task.lost_detail)
        said.warnings.push_back(
            about(task) + " has detail under 2 cm wide, which is widened or dropped for Box2D");
    if (!task.reduction) return;
    said.notes.push_back(fmt::format(
        "{} is now {}: its outline moved by up to {:.3g}, and differs by {:.3g}% of its area",
        about(task), counted(task.bodies.front()->shapes.size(), "piece"), task.reduction->distance,
        100 * task.reduction->area_share));
    if (task.reduction->lost_materials > 0)
        said.warnings.push_back(fmt::format("{} has more materials than pieces, and loses {}",
                                            about(task),
                                            counted(task.reduction->lost_materials, "material")));
}

}  // namespace

Result<void> recut_bodies(std::span<const PieceJob> jobs, const ConvertOptions& options,
                          Conversion& said) {
    const auto most = static_cast<std::size_t>(options.max_pieces.value_or(INT32_MAX));
    std::vector<RecutTask> tasks;
    std::unordered_map<std::uint64_t, std::size_t> numbers;
    for (std::size_t i = 0; i < jobs.size(); ++i) {
        const bool needs_fit = jobs[i].is_unfitted && jobs[i].standard.target != Target::none;
        for (AssetBody& body : jobs[i].asset->bodies) {
            if (!needs_fit && body.shapes.size() <= most) continue;
            const auto [entry, is_new] =
                numbers.try_emplace(digest_of_shapes(body, i), tasks.size());
            if (is_new) tasks.push_back({.job = &jobs[i]});
            tasks[entry->second].bodies.push_back(&body);
        }
    }
    Workers(options.load.threads).run(tasks.size(), [&](std::size_t i) {
        tasks[i].outcome = recut(tasks[i], most);
    });
    for (const RecutTask& task : tasks) {
        if (!task.outcome)
            return Error{Errc::invalid_input,
                         fmt::format("body {}: {}", about(task), task.outcome.error().message)};
        tell(task, said);
    }
    return {};
}

}  // namespace shapekit
