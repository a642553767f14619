#include "cli/simulating.h"
#include "support/folder.h"

namespace shapekit::test {
namespace {

std::string alias_bomb() {
    std::string text = "x-0: &n0 {shape: ball}\n";
    for (int i = 1; i < 40; ++i)
        text += fmt::format("x-{0}: &n{0} [*n{1}, *n{1}, *n{1}]\n", i, i - 1);
    return text + "bodies: *n39";
}

std::string merge_bomb() {
    std::string text = "x-0: &n0 {shape: ball}\n";
    for (int i = 1; i < 40; ++i)
        text += fmt::format("x-{0}: &n{0} {{<<: [*n{1}, *n{1}, *n{1}]}}\n", i, i - 1);
    return text;
}

TEST_CASE("each limit of a scene is refused by name, in little memory and time",
          "[simulate][limits]") {
    const TempFolder folder;
    // A header that claims 8193 by 8192 pixels, and the start of their data.
    folder.write("big.png", std::string("\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x20\x01\0\0\x20\0\x08\0"
                                        "\0\0\0\xb8\x03\xfe\xbb\0\0\0\0IDAT",
                                        41));
    const std::vector<std::pair<std::string, std::string>> cases{
        {std::string(64 << 20, '#'), "64 MiB"},
        {"bodies: " + repeated("[", 4'000'000), "128"},
        {"bodies:\n" + repeated("- ", 1'000'000), "128"},
        {"bodies: &a [*a]", "never ends"},
        {alias_bomb(), "aliases unpack"},
        {merge_bomb(), "aliases unpack"},
        {"bodies: [{shape: ball, repeat: {count: [2000, 1001]}}]", "2 million bodies"},
        {"bodies: [{shape: ball, repeat: {count: [4294967296, 1e30]}}]", "2 million bodies"},
        {"bodies: [&a {shape: ball, repeat: {count: 1000000}}, *a, {shape: ball}]",
         "2 million bodies"},
        {"  three: {text: circle 1 0 0 circle 1 2 0 circle 1 4 0}\nbodies: [{shape: three, repeat: "
         "{count: 2000000}}]",
         "5 million shapes"},
        {"bodies: [{shape: ball, position: [0, -1.1e9]}]", "1e9"},
        {"emitters: [{name: a, count: 10000001}]", "10 million particles"},
        {"emitters: [{name: a, count: 6e6}, {name: b, count: 6e6}]", "10 million particles"},
        {"emitters: [{name: a, per_second: 1e12}]", "10 million particles"},
        {"grid: {size: [8193, 8192], cell: 1}", "2^26 cells"},
        {"view: map\nterrain: {image: big.png}", "2^26 pixels"},
        {"filters: {t: {sub_groups: 4e9}}", "65536 sub-groups"},
    };
    for (const auto& [text, limit] : cases) {
        const std::string path = folder.write("a.scene.yaml", basic_shapes + text);
        for (const char* command : {"simulate", "validate"}) {
            const Outcome outcome =
                run_tool({command, path}, {.memory_mib = 200, .cpu_seconds = 2});
            const std::string said = outcome.out + outcome.err;
            CAPTURE(command, text.substr(0, 80), said);
            CHECK(outcome.code == 1);
            CHECK(contains(said, limit));
            CHECK(contains(said, "[limit]"));
        }
    }
}

}  // namespace
}  // namespace shapekit::test
