// Runs a scene file in another engine, and reports in the keys that `simulate --format json` uses.
//
//   peer_ENGINE SCENE [THREADS]
//
// "load_seconds" covers parsing the file and building the world; "step_seconds" covers stepping and
// counting contacts.

#include <fmt/core.h>

#include <chrono>
#include <cstdio>

#include "peer.h"

namespace {

void run(const std::string& path, int threads) {
    using Clock = std::chrono::steady_clock;
    using Seconds = std::chrono::duration<double>;
    const auto started = Clock::now();
    const peer::Scene scene = peer::load_scene(path);
    const std::unique_ptr<peer::Engine> engine = peer::Engine::create(scene, threads);
    if (!scene.joints.empty() && !engine->worst_joint_error())
        throw std::runtime_error("this engine's runner takes no joints");
    const auto loaded = Clock::now();
    for (int i = 0; i < scene.steps; ++i) engine->step(1 / scene.rate);
    const auto finished = Clock::now();

    fmt::print(R"({{"timing": {{"load_seconds": {}, "step_seconds": {}}}, )",
               Seconds(loaded - started).count(), Seconds(finished - loaded).count());
    fmt::print(R"("joints": [{{"error": {}}}], )", engine->worst_joint_error().value_or(0));
    fmt::print(R"("summary": {{"begin": {}}}, "bodies": [)", engine->begin_contacts);
    for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
        const auto [position, angle, velocity] = engine->state(i);
        fmt::print(R"({}{{"position": [{}, {}], "angle": {}, "velocity": [{}, {}]}})",
                   i == 0 ? "" : ",\n", position.x, position.y, angle, velocity.x, velocity.y);
    }
    fmt::print("]}}\n");
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 2 && argc != 3) {
        std::fputs("usage: peer_ENGINE SCENE [THREADS]\n", stderr);
        return 2;
    }
    try {
        run(argv[1], argc == 3 ? std::stoi(argv[2]) : 1);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
    return 0;
}
