#include "base/workers.h"

#include <atomic>
#include <stdexcept>
#include <vector>

#include "base/pacer.h"
#include "support/catch.h"

namespace shapekit::test {
namespace {

/// What 1,000 rounds cost, if a round takes these times on one thread and on many.
double paced_total(Pacer& pacer, double alone, double threaded) {
    double total = 0;
    for (int round = 0; round < 1000; ++round) {
        const double seconds = pacer.threaded() ? threaded : alone;
        pacer.record(seconds);
        total += seconds;
    }
    return total;
}

}  // namespace

TEST_CASE("workers run every task once, run after run", "[workers]") {
    Workers workers(GENERATE(1, 2, 5));
    std::vector<std::atomic<int>> calls(GENERATE(1, 2, 3, 100));
    workers.keep_ready([&] {
        for (int round = 0; round < 500; ++round)
            workers.run(calls.size(), [&](std::size_t i) { ++calls[i]; });
    });
    workers.split(calls.size(), 2, [&](std::size_t first, std::size_t last) {
        for (std::size_t i = first; i < last; ++i) ++calls[i];
    });
    CHECK(std::ranges::all_of(calls, [](const std::atomic<int>& count) { return count == 501; }));
}

TEST_CASE("a task's exception reaches the caller, and only once", "[workers]") {
    Workers workers(2);
    const auto fail = [](std::size_t /*task*/) { throw std::runtime_error("failed"); };
    CHECK_THROWS_AS(workers.run(64, fail), std::runtime_error);
    CHECK_NOTHROW(workers.run(64, [](std::size_t /*task*/) {}));
}

TEST_CASE("the pacer follows the quicker way as it changes", "[workers]") {
    Pacer pacer;
    CHECK(paced_total(pacer, 0.002, 0.001) < 1.04);
    CHECK(paced_total(pacer, 0.002, 0.004) < 2.08);
    CHECK(paced_total(pacer, 0.002, 0.0018) < 1.86);
}

TEST_CASE("the pacer never tries threads on short rounds", "[workers]") {
    Pacer pacer;
    CHECK(paced_total(pacer, 2e-5, 1) < 1);
}

}  // namespace shapekit::test
