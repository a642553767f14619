// A file is written as a draft beside it, which then takes its name. Where a new file could not
// stand in for the old, the draft is only the safe copy, and the old file is overwritten.

#include "base/write_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <map>
#include <utility>

#include "base/files.h"
#include "base/findings.h"
#include "base/platform_files.h"
#include "base/words.h"

namespace shapekit {
namespace {

namespace fs = std::filesystem;
using platform::is_special;
using platform::last_error;
using platform::OpenFile;

/// Unbuffered, so that nothing is left to be written after a failure.
OpenFile open_unbuffered(const fs::path& path, std::string_view mode) {
    OpenFile file = platform::open_file(path, mode);
    if (file) std::setvbuf(file.get(), nullptr, _IONBF, 0);
    return file;
}

std::error_code put(std::FILE* file, std::string_view bytes) {
    if (bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size())
        return {};
    return last_error();
}

std::error_code put(std::FILE* file, WriteParts parts) {
    std::error_code error;
    parts([&](std::string_view bytes) {
        if (!error) error = put(file, bytes);
    });
    return error;
}

std::error_code close_file(OpenFile file) {
    return std::fclose(file.release()) == 0 ? std::error_code{} : last_error();
}

/// Where a chain of symbolic links ends, whether or not a file is there yet.
fs::path link_target(fs::path path) {
    std::error_code ignored;
    for (int hops = 0; hops < 40 && fs::is_symlink(path, ignored); ++hops)
        path = path.parent_path() / fs::read_symlink(path, ignored);
    return path;
}

/// A new file that nobody else has. It is deleted with this object, unless `path` is cleared.
struct Draft {
    explicit Draft(const fs::path& folder) {
        for (unsigned attempt = 0; !file && (attempt == 0 || errno == EEXIST); ++attempt) {
            const fs::path name = folder / fmt::format(".shapekit-{}.tmp", attempt);
            file = open_unbuffered(name, "wbx");
            if (file) path = name;
        }
    }
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft() {
        file.reset();
        if (std::error_code ignored; !path.empty()) fs::remove(path, ignored);
    }

    std::error_code rename_to(const fs::path& target) {
        std::error_code error = close_file(std::move(file));
        if (!error) error = platform::move_over(path, target);
        if (!error) path.clear();
        return error;
    }

    fs::path path;
    OpenFile file;  ///< Null, with `errno`, if none could be made.
};

/// Puts the bytes into the open `file` itself. `draft` holds them too, in case that is cut short.
Result<void> overwrite(std::FILE* file, const std::string& path, WriteParts parts, Draft& draft) {
    std::string whole;
    parts([&](std::string_view part) { whole += part; });
    const std::string_view bytes = whole;
    // What the file grows by goes first, so that a full disk leaves the old bytes whole.
    const std::size_t old_size = platform::regular_size(file).value_or(0);
    std::fseek(file, 0, SEEK_END);
    if (const std::error_code error = put(file, bytes.substr(std::min(old_size, bytes.size())))) {
        std::error_code ignored;
        fs::resize_file(path, old_size, ignored);
        return cannot("write", path, error);
    }
    std::fseek(file, 0, SEEK_SET);
    std::error_code error = put(file, bytes.substr(0, old_size));
    if (!error) fs::resize_file(path, bytes.size(), error);
    if (!error) error = platform::sync(file);
    if (!error) return {};
    Error failed = cannot("write", path, error);
    failed.message += "; its new content is in " + std::exchange(draft.path, {}).generic_string();
    return failed;
}

/// The second stamp catches a save that is made while the bytes are compared.
bool still_holds(const std::string& path, std::string_view bytes) {
    const std::optional<platform::FileStamp> before = platform::stamp_of(path);
    const Result<std::string> now = read_file(path, bytes.size());
    return now && *now == bytes && platform::stamp_of(path) == before;
}

Result<void> replace(const std::string& path, WriteParts parts,
                     std::optional<std::string_view> expected) {
    const fs::path target = link_target(path);
    // Renaming alone would pass over a read-only file, such as one that is not checked out.
    OpenFile old = open_unbuffered(path, "r+b");
    if (!old && errno != ENOENT) return cannot("write", path, last_error());
    Draft draft(target.parent_path());
    if (!draft.file) return cannot("write", path, last_error());

    std::error_code ignored;
    if (old) fs::permissions(draft.path, fs::perms::owner_read | fs::perms::owner_write, ignored);
    std::error_code error = put(draft.file.get(), parts);
    const bool in_place = old && !platform::prepare_stand_in(target, old.get(), draft.file.get());
    if (!error && (in_place || expected)) error = platform::sync(draft.file.get());
    if (error) return cannot("write", path, error);
    if (in_place) platform::sync((target.parent_path() / ".").string());

    if (expected && !still_holds(path, *expected))
        return Error{Errc::io, path + " changed while it was being fixed, and is left alone"};
    if (in_place) return overwrite(old.get(), path, parts, draft);
    old.reset();
    error = draft.rename_to(target);
    return error ? cannot("write", path, error) : Result<void>{};
}

}  // namespace

Result<void> write_file(const std::string& path, std::string_view bytes) {
    return write_file_in_parts(path, [&](const WritePart& write) { write(bytes); });
}

Result<void> write_file_in_parts(const std::string& path, WriteParts parts) {
    if (!is_special(path)) return replace(path, parts, std::nullopt);
    OpenFile file = open_unbuffered(path, "wb");
    std::error_code error = file ? put(file.get(), parts) : last_error();
    if (!error) error = close_file(std::move(file));
    return error ? cannot("write", path, error) : Result<void>{};
}

Result<void> rewrite_file(const std::string& path, std::string_view old, std::string_view bytes) {
    if (is_special(path)) return write_file(path, bytes);
    return replace(path, [&](const WritePart& write) { write(bytes); }, old);
}

std::string file_key(const std::string& path) {
    if (path.empty() || path == "-" || is_special(path)) return {};
    const std::optional<platform::FileStamp> stamp = platform::stamp_of(path);
    if (stamp) return fmt::format("{}:{}", stamp->device, stamp->inode);
    const std::string real = real_path(link_target(path).string());
    return platform::is_windows ? lower_case(real) : real;
}

Result<void> check_outputs(std::span<const std::string> inputs,
                           std::span<const std::string> outputs) {
    const auto clash = [](const std::string& output, std::string_view kind,
                          const std::string& other) {
        return bad_argument(fmt::format("the output {} would replace the {} {}; write it elsewhere",
                                        output, kind, other));
    };
    std::map<std::string, const std::string*> written;
    for (const std::string& output : outputs) {
        const auto [first, is_new] = written.try_emplace(file_key(output), &output);
        if (!is_new && !first->first.empty()) return clash(output, "other output", *first->second);
    }
    written.erase("");
    for (const std::string& input : inputs) {
        if (const auto output = written.find(file_key(input)); output != written.end())
            return clash(*output->second, "input", input);
    }
    return {};
}

}  // namespace shapekit
