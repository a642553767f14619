#include "project/folder_names.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/unicode.h"
#include "base/words.h"

namespace shapekit {
namespace {

std::string safe_name(std::string_view name) {
    constexpr std::size_t longest = 200;  // Leaves room for a number and an extension.
    std::string safe = terminal_text(name);
    for (char& c : safe) {
        if (std::string_view(R"(/\:*?"<>|)").find(c) != std::string_view::npos) c = '_';
    }
    for (std::size_t i = 0; i < safe.size() && (safe[i] == '.' || safe[i] == '-'); ++i)
        safe[i] = '_';
    std::size_t size = std::min(safe.size(), longest);
    while (size < safe.size() && continues_character(safe[size])) --size;
    return safe.substr(0, size);
}

}  // namespace

FolderNames::FolderNames(std::string folder, std::string_view extension)
    : folder_(std::move(folder)), extension_(extension) {
    if (!folder_.ends_with('/')) folder_ += '/';
}

std::string FolderNames::path_for(std::string_view name) {
    const std::string base = safe_name(name);
    std::string stem = base;
    while (!taken_.try_emplace(lower_case(stem), 1).second)
        stem = fmt::format("{}-{}", base, ++taken_[lower_case(base)]);
    return fmt::format("{}{}{}", folder_, stem, extension_);
}

}  // namespace shapekit
