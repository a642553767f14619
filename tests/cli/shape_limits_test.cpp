#include <fmt/core.h>

#include <cmath>
#include <filesystem>

#include "support/catch.h"
#include "support/command.h"
#include "support/findings.h"
#include "support/folder.h"

namespace shapekit::test {
namespace {

Outcome run_capped(const std::vector<std::string>& arguments, std::size_t memory_mib) {
    return run_tool(arguments, {.memory_mib = memory_mib, .cpu_seconds = 10});
}

/// Under the caps, `validate` must give one `limit` finding whose message has `part`.
void check_refused(const std::string& path, std::string_view part, std::size_t memory_mib) {
    const Outcome outcome = run_capped({"validate", path, "--threads", "1"}, memory_mib);
    CAPTURE(outcome.out.substr(0, 500), outcome.err);
    CHECK(outcome.code == 1);
    CHECK(contains(outcome.out, "[limit]"));
    CHECK(contains(outcome.out, part));
    CHECK(contains(outcome.err, " 1 error,"));
}

}  // namespace

TEST_CASE("a file past its limit is refused unread", "[limits]") {
    const TempFolder folder;
    const std::string path = folder.write("a.shape", "");
    std::filesystem::resize_file(path, (std::size_t{256} << 20) + 1);
    check_refused(path, "256 MiB", 100);
    CHECK(run_capped({"info", path}, 100).code == 1);
    check_refused("/dev/zero", "256 MiB", 600);

    std::filesystem::resize_file(folder.write("shapekit.yaml", ""), (std::size_t{64} << 20) + 1);
    check_refused(path, "64 MiB", 100);
}

TEST_CASE("too many shapes or bodies are refused", "[limits]") {
    const TempFolder folder;
    const std::string path = folder.write("a.shape", repeated("circle 1 0 0\n", 5'000'001));
    check_refused(path, "5 million shapes", 400);
    CHECK(run_capped({"info", path, "--threads", "1"}, 1000).code == 1);
    check_refused(folder.write("a.shape", repeated("circle 0 0 0 ", 5'000'001)), "5 million shapes",
                  1000);

    const std::string shapes =
        fmt::format("bodies:\n- {{name: a, shapes: &s [{}]}}\n", repeated("1,", 3000));
    check_refused(folder.write("a.shape.yaml", shapes + repeated("- {shapes: *s}\n", 2000)),
                  "5 million shapes", 100);
    check_refused(folder.write("a.shape.json",
                               fmt::format(R"({{"bodies": [{}1]}})", repeated("1,", 2'000'000))),
                  "2 million bodies", 400);
}

TEST_CASE("deep nesting, alias bombs and cycles are refused", "[limits]") {
    std::string bomb = "bodies:\n- &a0 [xxxxxxxx, xxxxxxxx]\n";
    for (int i = 1; i < 60; ++i) bomb += fmt::format("- &a{} [*a{}, *a{}]\n", i, i - 1, i - 1);
    for (const std::string name : {"a.shape.yaml", "shapekit.yaml"}) {
        const TempFolder folder;
        check_refused(folder.write(name, bomb), "aliases", 100);
        check_refused(folder.write(name, "bodies: &a [*a]"), "never ends", 100);
        check_refused(folder.write(name, "bodies: " + repeated("[", 100'000)), "128", 100);
        check_refused(folder.write(name, repeated(R"({"bodies": )", 100'000)), "128", 100);
    }
}

TEST_CASE("what is below the limits takes time in step with its size", "[limits]") {
    const TempFolder folder;
    const auto validate = [&](const std::string& text) {
        return run_capped({"validate", folder.write("a.shape", text), "--threads", "1"}, 400);
    };
    CHECK(contains(validate("poly 4000000000 0 0 1 1 0 0 0").out, "[vertex-count]"));
    CHECK(contains(validate(repeated("x\n", 5'000'000)).out, "limit of 100000 syntax errors"));
    CHECK(contains(validate(repeated("circle 0 0 0 ", 100'000)).err, " 100000 errors"));
    CHECK(validate(repeated("(", 5'000'000) + "circle 1 0 0 #" +
                   repeated(" #shapekit: allow sliver", 200'000))
              .code == 0);
    CHECK(contains(validate("circle 1 0 " + repeated("1", 5'000'000)).out, "[non-finite]"));

    // A comb, so that every tooth is on the sweep line at once.
    constexpr int teeth = 50'000;
    std::string comb = fmt::format("poly {} 0 0 1 1 0", 2 * teeth + 2);
    for (int i = 0; i < teeth; ++i) comb += fmt::format(" 1000 {} 90000 {}", 2 * i, 2 * i + 1);
    CHECK(contains(validate(comb + fmt::format(" 0 {} 0 0", 2 * teeth)).out, "[concave]"));
}

}  // namespace shapekit::test
