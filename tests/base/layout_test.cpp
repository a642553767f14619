#include <set>
#include <sstream>

#include "support/catch.h"
#include "support/folder.h"
#include "support/lines.h"
#include "support/paths.h"

namespace shapekit::test {
namespace {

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

TEST_CASE("includes run the way that lib/README.md says", "[layout]") {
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
TEST_CASE("no two headers define a type of the same name", "[layout]") {
    std::set<std::string> names;
    for (const auto& file : std::filesystem::recursive_directory_iterator(source_path("lib"))) {
        if (file.path().extension() != ".h") continue;
        std::string scope;
        for (const std::string& line : lines_in(file_bytes(file.path()))) {
            if (line.starts_with("namespace ")) scope = line;
            if (!line.starts_with("struct ") && !line.starts_with("class ") &&
                !line.starts_with("enum "))
                continue;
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
