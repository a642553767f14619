#include <fmt/core.h>
#include <shapekit/trace.h>

#include <iterator>

#include "base/findings.h"
#include "base/scratch_file.h"
#include "base/write_file.h"
#include "run/body_search.h"
#include "world/motion.h"

namespace shapekit {
namespace {

constexpr std::size_t trace_part_bytes = std::size_t{1} << 20;

std::vector<BodyId> moving_bodies(const SceneData& scene) {
    std::vector<BodyId> bodies;
    for (const BodyGroup& group : scene.groups.all()) {
        if (group.first.type == BodyType::fixed) continue;
        for (std::uint32_t copy = 0; copy < group.count; ++copy)
            bodies.push_back(group.first_id + copy);
    }
    return bodies;
}

}  // namespace

struct Trace::Impl {
    std::vector<BodyId> bodies;
    std::uint64_t every = 1;
    double rate = 0;
    ScratchFile earlier;
    std::string latest = "step,time,body,x,y,angle,vx,vy,angular_velocity\n";
    Result<void> kept;
};

Result<Trace> Trace::start(const Scene& scene, const TraceOptions& options) {
    if (options.every == 0) return bad_argument("a trace's `every` must be above 0");
    Result<std::vector<BodyId>> bodies = options.bodies.empty()
                                             ? moving_bodies(*data_of(scene))
                                             : bodies_matching(scene, options.bodies);
    if (!bodies) return bodies.error();
    return Trace(
        std::make_unique<Impl>(Impl{*std::move(bodies), options.every, scene.settings().rate}));
}

Trace::Trace(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Trace::Trace(Trace&& other) noexcept = default;
Trace& Trace::operator=(Trace&& other) noexcept = default;
Trace::~Trace() = default;

void Trace::watch(const World& world) try {
    const std::uint64_t step = world.step_count();
    if (step % impl_->every != 0 || !impl_->kept) return;
    const std::string moment = fmt::format("{},{}", step, static_cast<double>(step) / impl_->rate);
    for (const BodyId body : impl_->bodies) {
        const BodyState state = motion_of(world, body);
        if (state.removed) continue;
        // Adding 0 turns -0 into 0.
        fmt::format_to(std::back_inserter(impl_->latest), "{},{},{},{},{},{},{},{}\n", moment,
                       csv_field(world.name(body)), state.pose.position.x + 0.0,
                       state.pose.position.y + 0.0, state.pose.angle + 0.0, state.velocity.x + 0.0,
                       state.velocity.y + 0.0, state.angular_velocity + 0.0);
    }
    if (impl_->latest.size() < trace_part_bytes) return;
    impl_->earlier.append(impl_->latest);
    impl_->latest.clear();
} catch (const DiskFailure& failure) {
    impl_->kept = failure.error();
}

Result<void> Trace::save(const std::string& path) try {
    if (!impl_->kept) return impl_->kept;
    return write_file_in_parts(path, [&](const WritePart& write) {
        std::string part;
        for (std::uint64_t done = 0; done < impl_->earlier.size(); done += part.size()) {
            part.resize(std::min<std::uint64_t>(impl_->earlier.size() - done, trace_part_bytes));
            impl_->earlier.read(done, std::as_writable_bytes(std::span{part}));
            write(part);
        }
        write(impl_->latest);
    });
} catch (const DiskFailure& failure) {
    return failure.error();
}

}  // namespace shapekit
