#include "base/files.h"

#include <fmt/core.h>

#include <filesystem>

#include "base/findings.h"
#include "base/platform_files.h"
#include "base/unicode.h"
#include "base/words.h"

namespace shapekit {

namespace fs = std::filesystem;

Error cannot(std::string_view verb, std::string_view path, std::error_code reason) {
    return {Errc::io, fmt::format("cannot {} {}: {}", verb, path, reason.message())};
}

Error too_large(std::string_view name, std::size_t limit) {
    return failure(error_at(Rule::limit, Location{std::string(name)},
                            fmt::format("the file is over the limit of {} MiB", limit >> 20),
                            "split it into smaller files"));
}

Result<std::string> read_stream(std::FILE* stream, std::string_view name, std::size_t limit) {
    std::setvbuf(stream, nullptr, _IONBF, 0);
    const std::size_t expected = platform::regular_size(stream).value_or(std::size_t{1} << 16);
    if (expected > limit) return too_large(name, limit);

    std::string bytes;
    bytes.reserve(expected + 1);  // One more, to meet the end without growing.
    platform::expect_to_fill(bytes.data(), bytes.capacity());
    constexpr std::size_t step = std::size_t{1} << 18;  // Still in the cache when it is read into.
    while (bytes.size() <= limit) {
        const std::size_t had = bytes.size();
        if (had == bytes.capacity() && had > limit / 4) bytes.reserve(limit + 1);
        const std::size_t room = bytes.capacity() - had;
        const std::size_t wanted = room == 0 ? step : std::min(step, room);
        bytes.resize(had + wanted);
        const std::size_t got = std::fread(bytes.data() + had, 1, wanted, stream);
        bytes.resize(had + got);
        if (std::ferror(stream) != 0) return cannot("read", name, platform::last_error());
        if (got < wanted) break;
    }
    if (bytes.size() > limit) return too_large(name, limit);
    return bytes;
}

Result<std::string> read_file(const std::string& path, std::size_t limit) {
    const platform::OpenFile file = platform::open_file(path, "rb");
    if (!file) return cannot("read", path, platform::last_error());
    return read_stream(file.get(), path, limit);
}

Result<FileView> view_of(Result<std::string> bytes) {
    if (!bytes) return bytes.error();
    const auto owner = std::make_shared<const std::string>(*std::move(bytes));
    return FileView{*owner, owner};
}

std::string input_name(const std::string& path) {
    return path == "-" ? std::string(stdin_name) : path;
}

std::string_view folder_part(std::string_view path) {
    return path.substr(0, path.find_last_of(platform::is_windows ? "/\\:" : "/") + 1);
}

std::string as_folder(const std::string& path) {
    return folder_part(path).size() == path.size() ? path : path + '/';
}

std::string file_stem(std::string_view path) {
    if (path == stdin_name) return "stdin";
    path.remove_prefix(folder_part(path).size());
    path = path.substr(0, path.rfind('.'));
    if (lower_case(path).ends_with(".shape")) path = path.substr(0, path.rfind('.'));
    std::string stem;
    for (; !path.empty(); path.remove_prefix(first_character(path).size))
        append_utf8(stem, first_character(path).code);
    return stem.empty() ? "unnamed" : stem;
}

bool is_folder(const std::string& path) {
    std::error_code ignored;
    return path != "-" && fs::is_directory(path, ignored);
}

bool names_folder(const std::string& path) {
    return (!path.empty() && as_folder(path) == path) || is_folder(path);
}

std::string real_path(const std::string& path) {
    std::error_code error;
    const fs::path real = fs::weakly_canonical(fs::absolute(path, error), error);
    if (error) return path;
    return platform::as_stored(real.has_filename() ? real : real.parent_path()).generic_string();
}

}  // namespace shapekit
