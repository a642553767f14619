#include "base/files.h"

#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>

#include "base/findings.h"
#include "base/platform.h"
#include "base/unicode.h"
#include "base/words.h"

namespace shapekit {
namespace {

namespace fs = std::filesystem;

struct Closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Closer>;

std::error_code last_error() { return {errno, std::generic_category()}; }

Error cannot(std::string_view verb, std::string_view path, std::error_code reason) {
    return {Errc::io, fmt::format("cannot {} {}: {}", verb, path, reason.message())};
}

Result<std::string> read_all(std::FILE* file, std::string_view name, std::size_t limit) {
    std::setvbuf(file, nullptr, _IONBF, 0);
    const std::size_t expected = platform::regular_size(file).value_or(std::size_t{1} << 16);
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
        const std::size_t got = std::fread(bytes.data() + had, 1, wanted, file);
        bytes.resize(had + got);
        if (std::ferror(file) != 0) return cannot("read", name, last_error());
        if (got < wanted) break;
    }
    if (bytes.size() > limit) return too_large(name, limit);
    return bytes;
}

std::error_code write_and_close(File file, std::string_view bytes) {
    if (!file) return last_error();
    if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size())
        return last_error();
    return std::fclose(file.release()) == 0 ? std::error_code{} : last_error();
}

/// Where a chain of symbolic links ends, whether or not a file is there yet.
fs::path link_target(fs::path path) {
    std::error_code ignored;
    for (int hops = 0; hops < 40 && fs::is_symlink(path, ignored); ++hops)
        path = path.parent_path() / fs::read_symlink(path, ignored);
    return path;
}

/// Creates a file in `folder` that nobody else has, and gives its name in `draft`.
File create_draft(const fs::path& folder, fs::path& draft) {
    for (unsigned attempt = 0;; ++attempt) {
        draft = folder / fmt::format(".shapekit-{}.tmp", attempt);
        File file(std::fopen(draft.string().c_str(), "wbx"));
        if (file || errno != EEXIST) return file;
    }
}

std::error_code replace(const fs::path& target, fs::file_status old, std::string_view bytes) {
    // Renaming would pass over a read-only file, such as one that is not checked out.
    if (fs::exists(old) && !File(std::fopen(target.string().c_str(), "r+b"))) return last_error();
    fs::path draft;
    File file = create_draft(target.parent_path(), draft);
    if (!file) return last_error();
    std::error_code ignored;
    if (fs::exists(old)) fs::permissions(draft, old.permissions(), ignored);
    std::error_code error = write_and_close(std::move(file), bytes);
    if (!error) fs::rename(draft, target, error);
    if (error) fs::remove(draft, ignored);
    return error;
}

}  // namespace

std::string file_stem(std::string_view path) {
    if (path == stdin_name) return "stdin";
    path.remove_prefix(path.find_last_of('/') + 1);
    path = path.substr(0, path.rfind('.'));
    if (lower_case(path).ends_with(".shape")) path = path.substr(0, path.rfind('.'));
    std::string stem;
    for (; !path.empty(); path.remove_prefix(first_character(path).size))
        append_utf8(stem, first_character(path).code);
    return stem.empty() ? "unnamed" : stem;
}

Error too_large(std::string_view name, std::size_t limit) {
    return failure(error_at(Rule::limit, Location{std::string(name)},
                            fmt::format("the file is over the limit of {} MiB", limit >> 20),
                            "split it into smaller files"));
}

Result<std::string> read_file(const std::string& path, std::size_t limit) {
    const File file(std::fopen(path.c_str(), "rb"));
    if (!file) return cannot("read", path, last_error());
    return read_all(file.get(), path, limit);
}

Result<FileView> view_file(const std::string& path) {
    constexpr std::size_t least_mapped = std::size_t{1} << 20;
    const File file(std::fopen(path.c_str(), "rb"));
    if (!file) return cannot("read", path, last_error());
    const std::size_t size = platform::regular_size(file.get()).value_or(0);
    if (size >= least_mapped && size <= limits::file_bytes) {
        if (auto mapping = platform::map_file(file.get(), size))
            return FileView{{}, std::move(mapping), size};
    }
    Result<std::string> copy = read_all(file.get(), path, limits::file_bytes);
    if (!copy) return copy.error();
    return FileView{*std::move(copy)};
}

Result<std::string> read_stdin(std::size_t limit) { return read_all(stdin, stdin_name, limit); }

Result<void> write_file(const std::string& path, std::string_view bytes) {
    std::error_code error;
    const fs::file_status old = fs::status(path, error);
    if (fs::exists(old) && !fs::is_regular_file(old)) {
        error = write_and_close(File(std::fopen(path.c_str(), "wb")), bytes);
    } else {
        error = replace(link_target(path), old, bytes);
    }
    if (error) return cannot("write", path, error);
    return {};
}

}  // namespace shapekit
