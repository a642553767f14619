#include <cctype>
#include <map>
#include <set>
#include <sstream>

#include "support/catch.h"
#include "support/folder.h"
#include "support/lines.h"
#include "support/paths.h"

namespace shapekit::test {
namespace {

/// Calls `visit(file, line)` for each line of C++ below a folder of the checkout.
template <class Visit>
void for_each_source_line(std::string_view folder, const Visit& visit) {
    std::size_t count = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(source_path(folder))) {
        const std::filesystem::path& file = entry.path();
        if (file.extension() != ".h" && file.extension() != ".cpp") continue;
        ++count;
        for (const std::string& line : lines_in(file_bytes(file))) visit(file, line);
    }
    REQUIRE(count > 0);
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

/// Whether a line of the tool includes a file of the checkout that is neither its own nor
/// installed.
bool includes_private_header(const std::string& line) {
    if (!line.starts_with("#include")) return false;
    const std::size_t open = line.find_first_of("\"<");
    const std::string name = line.substr(open + 1, line.find_first_of("\">", open + 1) - open - 1);
    if (name.starts_with('/') || name.find("..") != std::string::npos) return true;
    if (line.at(open) == '"') return !exists(source_path("tools/shapekit") / name);
    return exists(source_path("lib/src") / name);
}

/// Whether a line calls a function that ends the process or handles signals, or includes one.
bool ends_or_signals(const std::string& line) {
    const std::string code = " " + line.substr(0, line.find("//"));
    for (const std::string call :
         {"exit(", "_exit(", "_Exit(", "quick_exit(", "atexit(", "abort(", "terminate(", "signal(",
          "sigaction(", "sigprocmask(", "pthread_sigmask(", "raise(", "kill(", "csignal>",
          "signal.h>"}) {
        for (auto at = code.find(call); at != std::string::npos; at = code.find(call, at + 1)) {
            const auto before = static_cast<unsigned char>(code[at - 1]);
            if (std::isalnum(before) == 0 && before != '_' && before != '.') return true;
        }
    }
    return false;
}

/// Whether a line calls a function whose last bit differs between platforms.
bool calls_inexact_function(const std::string& line) {
    for (auto at = line.find("std::"); at != std::string::npos; at = line.find("std::", at + 1)) {
        const std::string name = line.substr(at + 5, line.find('(', at) - at - 5);
        const std::string_view inexact =
            " sin cos tan asin acos atan atan2 sinh cosh tanh exp exp2 expm1 log log2 log10 log1p "
            "pow cbrt hypot lerp ";
        if (inexact.find(" " + name + " ") != std::string::npos) return true;
    }
    return false;
}

/// The type whose definition starts on this line, if any. Nested and local types, being indented,
/// do not count, and neither do specialisations.
std::string type_defined_in(const std::string& line) {
    if (!line.starts_with("struct ") && !line.starts_with("class ") && !line.starts_with("enum ") &&
        !line.starts_with("union "))
        return "";
    std::string name;
    std::istringstream words(line);
    for (std::string word; words >> word && word != ":" && word != "final" && word[0] != '{';)
        name = word;
    return name == "enum" || name.find_first_of(";<>") != std::string::npos ? "" : name;
}

}  // namespace

TEST_CASE("includes run the way that lib/README.md says", "[layout]") {
    const std::string map = file_bytes(source_path("lib/README.md"));
    const std::filesystem::path sources = source_path("lib/src");
    for_each_source_line("lib/src", [&](const auto& file, const std::string& line) {
        if (!line.starts_with("#include \"")) return;
        const std::string other = words_between(line, "\"", "/").at(0);
        if (!std::filesystem::is_directory(sources / other)) return;
        CAPTURE(file, line);
        CHECK(may_include(map, *file.lexically_relative(sources).begin(), other));
    });
}

TEST_CASE("the tool includes only installed headers and its own", "[layout]") {
    CHECK(includes_private_header("#include \"base/files.h\""));
    CHECK(includes_private_header("#include <base/files.h>"));
    CHECK(includes_private_header("#include \"../../lib/src/base/files.h\""));
    CHECK(includes_private_header("#include <shapekit/../../src/base/files.h>"));
    for_each_source_line("tools", [](const auto& file, const std::string& line) {
        if (includes_private_header(line)) FAIL_CHECK(file << ": " << line);
    });
}

TEST_CASE("the library neither ends the process nor touches signals", "[layout]") {
    CHECK(ends_or_signals("if (bad) std::exit(1);"));
    CHECK(ends_or_signals("::sigaction(SIGINT, &action, nullptr);"));
    CHECK(ends_or_signals("#include <csignal>"));
    CHECK_FALSE(ends_or_signals("ray_exit(box);  // Not exit(1)."));
    for_each_source_line("lib", [](const auto& file, const std::string& line) {
        if (ends_or_signals(line)) FAIL_CHECK(file << ": " << line);
    });
}

TEST_CASE("what decides a result leaves the C library's rounding out", "[layout]") {
    for (const std::string folder : {"geometry", "collide", "polygon", "check", "formats",
                                     "dynamics", "world", "scene", "project", "run", "reach"}) {
        for_each_source_line("lib/src/" + folder, [](const auto& file, const std::string& line) {
            if (calls_inexact_function(line)) FAIL_CHECK(file << ": " << line);
        });
    }
    CHECK(calls_inexact_function("return std::atan2(y, x);"));
}

// A reader would mix them up, and within one namespace so would the linker, silently. Each
// tool's format has a namespace of its own, in which its types go by that tool's words.
TEST_CASE("no two types share a name", "[layout]") {
    CHECK(type_defined_in("enum class Side : std::uint8_t { a, b };") == "Side");
    CHECK(type_defined_in("class SHAPEKIT_API Door final : public Base {") == "Door");
    CHECK(type_defined_in("struct World::Impl {") == "World::Impl");
    CHECK(type_defined_in("class Door;").empty());

    std::map<std::string, Lines> files_of;
    std::set<std::filesystem::path> tool_files;
    for (const char* folder : {"lib", "tools"}) {
        for_each_source_line(folder, [&](const auto& file, const std::string& line) {
            const std::string tool = file.parent_path().filename();
            if (line.ends_with(tool + " {") && line.starts_with("namespace ") &&
                file.parent_path().parent_path().filename() == "formats")
                tool_files.insert(file);
            const std::string name = type_defined_in(line);
            if (!name.empty())
                files_of[tool_files.contains(file) ? (tool + "::").append(name) : name].push_back(
                    file);
        });
    }
    for (const auto& [name, files] : files_of) {
        CAPTURE(name, files);
        CHECK(files.size() == 1);
    }
}

}  // namespace shapekit::test
