#include <set>
#include <span>
#include <sstream>

#include "support/catch.h"
#include "support/command.h"
#include "support/folder.h"
#include "support/paths.h"

namespace shapekit::test {
namespace {

using Lines = std::vector<std::string>;

Lines lines_in(const std::string& text) {
    Lines lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);) lines.push_back(line);
    return lines;
}

struct Example {
    std::string command;
    Lines output;
};

/// The commands in `console` blocks, and what the page shows below each.
std::vector<Example> examples_in(const std::string& page) {
    std::vector<Example> examples;
    bool inside = false;
    for (const std::string& line : lines_in(page)) {
        if (line.starts_with("```")) {
            inside = line == "```console";
        } else if (inside && line.starts_with("$ ")) {
            examples.push_back({line.substr(2)});
        } else if (inside) {
            examples.back().output.push_back(line);
        }
    }
    return examples;
}

/// A line "..." of `shown` stands for any lines.
bool shows(std::span<const std::string> shown, std::span<const std::string> actual) {
    if (shown.empty()) return actual.empty();
    if (shown[0] == "...")
        return shows(shown.subspan(1), actual) ||
               (!actual.empty() && shows(shown, actual.subspan(1)));
    return !actual.empty() && shown[0] == actual[0] && shows(shown.subspan(1), actual.subspan(1));
}

/// The words of `text` between `start` and `end`.
Lines words_between(const std::string& text, const std::string& start, const std::string& end) {
    const std::size_t first = text.find(start) + start.size();
    std::istringstream stream(text.substr(first, text.find(end, first) - first));
    Lines words;
    for (std::string word; stream >> word;)
        if (word != "\\") words.push_back(word);
    return words;
}

/// By the last column of the table in `map`, followed from row to row.
bool may_include(const std::string& map, const std::string& from, const std::string& to) {
    if (from == to) return true;
    const std::string row = lines_in(map.substr(map.find("\n| `" + from + "` |") + 1)).at(0);
    std::istringstream cell(row.substr(row.rfind('|', row.size() - 2)));
    for (std::string name; std::getline(cell, name, '`') && std::getline(cell, name, '`');)
        if (may_include(map, name, to)) return true;
    return false;
}

}  // namespace

TEST_CASE("the README's examples print what it shows", "[readme]") {
    const TempFolder folder;
    std::filesystem::copy(source_path("samples"), folder.path("samples"),
                          std::filesystem::copy_options::recursive);
    const std::vector<Example> examples = examples_in(file_bytes(source_path("README.md")));
    CHECK(examples.size() >= 5);
    for (const auto& [command, output] : examples) {
        const Outcome outcome = run_program(
            {"sh", "-c", "PATH=$0:$PATH; " + command + " 2>&1", tool_path().parent_path()},
            {.folder = folder.path()});
        CAPTURE(command, outcome.out);
        CHECK(outcome.code == (command.find("broken") == std::string::npos ? 0 : 1));
        CHECK(shows(output, lines_in(outcome.out)));
    }
}

TEST_CASE("the README lists every page of the manual and every package", "[readme]") {
    const std::string readme = file_bytes(source_path("README.md"));
    for (const auto& page : std::filesystem::directory_iterator(source_path("man"))) {
        CAPTURE(page.path());
        CHECK(readme.find("(man/" + page.path().filename().string() + ")") != std::string::npos);
    }
    CHECK(words_between(readme, "apt-get install", "\ncmake") ==
          words_between(file_bytes(source_path("tools/setup.sh")), "build_packages=(", ")"));
}

TEST_CASE("includes run the way that lib/README.md says", "[readme]") {
    const std::string map = file_bytes(source_path("lib/README.md"));
    const std::filesystem::path sources = source_path("lib/src");
    for (const auto& file : std::filesystem::recursive_directory_iterator(sources)) {
        if (!file.is_regular_file()) continue;
        const std::string folder = *file.path().lexically_relative(sources).begin();
        for (const std::string& line : lines_in(file_bytes(file.path()))) {
            if (!line.starts_with("#include \"")) continue;
            const std::string other = words_between(line, "\"", "/").at(0);
            if (!std::filesystem::is_directory(sources / other)) continue;
            CAPTURE(file.path(), line);
            CHECK(may_include(map, folder, other));
        }
    }
}

// The linker would silently mix up their inline functions and their vectors.
TEST_CASE("no two headers define a type of the same name", "[readme]") {
    std::set<std::string> names;
    for (const auto& file : std::filesystem::recursive_directory_iterator(source_path("lib"))) {
        if (file.path().extension() != ".h") continue;
        std::string scope;
        for (const std::string& line : lines_in(file_bytes(file.path()))) {
            if (line.starts_with("namespace ")) scope = line;
            if (!line.starts_with("struct ") && !line.starts_with("class ")) continue;
            const Lines head =
                words_between(line, " ", line.find(':') < line.find('{') ? ":" : "{");
            if (line.find('{') == std::string::npos || head.back().ends_with('>')) continue;
            const std::string& name = head.back() == "final" ? head[head.size() - 2] : head.back();
            CAPTURE(file.path(), name);
            CHECK(names.insert(scope + name).second);
        }
    }
    CHECK(names.size() > 50);
}

}  // namespace shapekit::test
