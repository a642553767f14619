// One file serves Make and Ninja, which agree on few escapes. Where they differ, Make's spelling is
// written: Ninja then sees a source that is missing, and errs on the side of building again.
// Variables that are not set, such as "$^", are nothing to Make.

#include "project/depfile.h"

#include <shapekit/text.h>

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/files.h"
#include "base/findings.h"
#include "base/glob.h"
#include "base/platform_files.h"

namespace shapekit {
namespace {

namespace fs = std::filesystem;

bool has_any(std::string_view text, std::string_view characters) {
    return text.find_first_of(characters) != std::string_view::npos;
}

/// Whether Make, which takes "a[1]" for a wildcard first, would find some other file by it.
bool brackets_mislead(const fs::path& path) {
    if (!has_any(path.string(), "[")) return false;
    const std::string name = path.filename().string();
    std::error_code error;
    for (fs::directory_iterator entry(path.parent_path() / ".", error);
         has_any(name, "[\\") && !error && entry != end(entry); entry.increment(error)) {
        if (matches_glob(name, entry->path().filename().string(), GlobSyntax::files)) return true;
    }
    return brackets_mislead(path.parent_path());
}

/// `path`, with the wildcard `?` for each character that nothing else spells in Make.
std::string with_wildcards(std::string path, bool is_target) {
    for (std::size_t i = 0; i < path.size(); ++i) {
        const std::string_view here = std::string_view(path).substr(i, 1);
        const bool is_control = static_cast<unsigned char>(here[0]) < ' ' || here == "\x7F";
        const bool is_last = i + 1 == path.size();
        if ((is_control && (is_target || here != "\t")) || here == ";" ||
            (is_last && has_any(here, " \t&:\\")) ||
            (here == "\\" && has_any(path.substr(i + 1, 1), " \t#$:|%=\\")) ||
            (here == "~" && (i == 0 || (i == 2 && path.starts_with("./")))))
            path[i] = '?';
    }
    if (has_any(path, "*?") || brackets_mislead(path))
        std::ranges::replace_if(path, [](char c) { return c == '[' || c == '\\'; }, '?');
    return path;
}

std::string make_word(const std::string& path, bool is_target) {
    // After another word, "=" or "+=" would make that one a variable.
    std::string word =
        path.substr(has_any(path.substr(0, 1), "+?!;") ? 1 : 0).starts_with('=') ? "./" : "";
    for (const char c : with_wildcards(path, is_target)) {
        if (has_any({&c, 1}, is_target ? " #:%" : " #:|\t")) word += '\\';
        if (c == '$') word += '$';
        word += is_target && c == '=' ? std::string("$(strip =)") : std::string(1, c);
    }
    return word;
}

std::string with_slashes(const std::string& path) {
    return platform::is_windows ? fs::path(path).generic_string() : path;
}

bool ninja_can_read(const std::string& path, bool is_target) {
    return !has_any(with_wildcards(path, is_target),
                    is_target ? "\t\"&'*<>?^`|%=" : "\t\"&'*<>?^`|");
}

}  // namespace

Result<Depfile> make_depfile(std::span<const std::string> targets,
                             std::span<const std::string> sources) {
    std::vector<std::string> paths(targets.begin(), targets.end());
    std::set<std::string_view> listed;
    for (const std::string& source : sources) {
        if (listed.insert(source).second)
            paths.push_back(source.ends_with(')') && is_folder(source) ? source + '/' : source);
    }
    Depfile depfile;
    for (std::size_t i = 0; i < paths.size(); ++i) {
        const std::string path = with_slashes(paths[i]);
        const bool is_target = i < targets.size();
        if (path.ends_with(')')) {
            return bad_argument(
                fmt::format("a depfile cannot name {}: Make takes a name that ends in ')' "
                            "for a member of an archive; rename it",
                            quote(path)));
        }
        if (depfile.warning.empty() && !ninja_can_read(path, is_target))
            depfile.warning =
                fmt::format("Make can read {} in a depfile, but Ninja cannot", quote(path));
        if (i > 0) depfile.rule += is_target ? " " : " \\\n  ";
        // "a: b=c" sets a variable, unless another word comes first. Ninja skips this one.
        if (i == targets.size() && has_any(path, "=")) depfile.rule += "$^ ";
        depfile.rule += make_word(path, is_target) + (i + 1 == targets.size() ? ":" : "");
    }
    // A wildcard cuts a name in two for Ninja, and the parts may exist. This word never does.
    if (has_any(depfile.rule, "?*")) depfile.rule += " $(always-missing)";
    depfile.rule += '\n';
    return depfile;
}

}  // namespace shapekit
