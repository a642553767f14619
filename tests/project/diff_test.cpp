#include "project/diff.h"

#include <fmt/core.h>
#include <rapidcheck.h>

#include "support/catch.h"
#include "support/command.h"
#include "support/folder.h"

namespace shapekit::test {
namespace {

std::string patched(const std::string& before, const std::string& diff) {
    const TempFolder folder;
    folder.write("a", before);
    const Outcome outcome =
        run_program({"patch", "-p0", "--fuzz=0"}, {.input = diff, .folder = folder.path()});
    CHECK(outcome.out == "patching file a\n");  // And no hunk was found at another line.
    return folder.read("a");
}

}  // namespace

TEST_CASE("patch turns any text into any other by their diff", "[diff]") {
    using Edits = std::vector<std::pair<std::string, std::string>>;
    const auto line = rc::gen::element<std::string>("a\n", "b\n", "c\r\n", "\n", "");
    const auto same =
        rc::gen::map(line, [](const std::string& text) { return std::pair(text, text); });
    const auto edits = rc::gen::container<Edits>(
        rc::gen::weightedOneOf<Edits::value_type>({{6, same}, {1, rc::gen::pair(line, line)}}));
    for (std::uint64_t seed = 0; seed < 100; ++seed) {
        std::string before;
        std::string after;
        for (const auto& [old, now] : edits(rc::Random(seed), static_cast<int>(seed)).value()) {
            before += old;
            after += now;
        }
        before += seed % 2 == 0 ? "end" : "";
        after += seed % 3 == 0 ? "end" : "";
        CAPTURE(before, after);
        if (before != after) CHECK(patched(before, unified_diff("a", before, after)) == after);
    }
}

TEST_CASE("a diff of thousands of changes shows just those", "[diff]") {
    std::string before;
    std::string after;
    for (int i = 0; i < 50'000; ++i) {
        before += fmt::format("{}\n", i);
        after += fmt::format(fmt::runtime(i % 10 == 5 ? "{0}a\n{0}b\n" : "{0}\n"), i);
    }
    const std::string diff = unified_diff("a", before, after);
    CHECK(diff.starts_with(
        "--- a\n+++ a\n@@ -3,7 +3,8 @@\n 2\n 3\n 4\n-5\n+5a\n+5b\n 6\n 7\n 8\n@@ -13,7 +14,8"));
    CHECK(std::ranges::count(diff, '\n') == 2 + 5000 * 10);
    CHECK(patched(before, diff) == after);
}

}  // namespace shapekit::test
