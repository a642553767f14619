#pragma once

#include <shapekit/export.h>
#include <shapekit/result.h>
#include <shapekit/scene.h>
#include <shapekit/world.h>

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace shapekit {

struct TraceOptions {
    std::vector<std::string> bodies;  ///< Globs; empty: every body that is not static.
    std::uint64_t every = 1;          ///< Only steps that are a multiple of this are taken.
};

/// Where some bodies were through one run, as the CSV table of shapekit-simulate(1). The rows wait
/// in a temporary file, so memory does not grow with them.
///
///     Result<Trace> trace = Trace::start(scene, {.bodies = {"ball"}});
///     do trace->watch(world); while (world.step_count() < scene.steps() && world.step());
///     Result<void> saved = trace->save("ball.csv");
class SHAPEKIT_API Trace {
public:
    /// Fails with `Errc::invalid_argument` if a glob matches no body, or `every` is 0. It does not
    /// need the scene to live on.
    [[nodiscard]] static Result<Trace> start(const Scene& scene, const TraceOptions& options = {});

    Trace(Trace&& other) noexcept;
    Trace& operator=(Trace&& other) noexcept;
    ~Trace();

    /// Call with a world that the scene started, before its first step and after each.
    void watch(const World& world);

    /// Writes the rows so far, as `write_file` does. Also fails if they could not be kept.
    [[nodiscard]] Result<void> save(const std::string& path);

private:
    struct Impl;
    explicit Trace(std::unique_ptr<Impl> impl);
    std::unique_ptr<Impl> impl_;
};

}  // namespace shapekit
