#include "batch/results_folder.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>
#include <thread>

#include "base/files.h"
#include "base/findings.h"
#include "batch/kept_rows.h"
#include "batch/records.h"

namespace shapekit {
namespace {

using namespace std::chrono_literals;

// Bytes of the lock file.
constexpr std::uint64_t gate_byte = 0;  ///< Held while a process looks at the plan and the others.
constexpr std::uint64_t first_shard_byte = 1;

std::string path_in(const std::string& folder, std::string_view name) {
    return as_folder(folder) + std::string(name);
}

std::string plan_path(const std::string& folder) { return path_in(folder, "batch.plan"); }

bool has_plan(const std::string& folder) {
    std::error_code error;
    return std::filesystem::exists(plan_path(folder), error) || error;
}

Error cannot_write(const std::string& path) {
    return cannot("write", path, platform::last_error());
}

/// How a folder's plan shows that it is not this batch at an earlier time; empty if it may be.
std::string difference(const BatchPlan& old, const BatchPlan& plan) {
    if (old.sweep != plan.sweep) {
        std::string sets;
        for (const auto& [key, values] : old.sweep)
            sets += values.empty() ? " cases of " + key : fmt::format(" --set {}={}", key, values);
        return "another sweep, with" + (sets.empty() ? " no --set" : sets);
    }
    std::set<std::string_view> names;
    for (const PlannedScene& scene : old.scenes) names.insert(scene.name);
    const auto is_old = [&](const PlannedScene& scene) { return names.contains(scene.name); };
    if (std::ranges::any_of(plan.scenes, is_old)) return {};
    return "other scenes, such as " + old.scenes.front().name;
}

}  // namespace

Result<BatchPlan> read_plan(const std::string& folder) {
    if (!has_plan(folder)) {
        return Error{Errc::io, fmt::format("there are no results in {}; 'shapekit batch --out' "
                                           "writes them",
                                           folder)};
    }
    const Result<std::string> text = read_file(plan_path(folder));
    return text ? parse_plan(*text, plan_path(folder)) : text.error();
}

Result<std::vector<std::string>> ResultsFolder::claim(const std::vector<std::string>& inputs) {
    const std::string lock_path = path_in(folder_, "batch.lock");
    rows_path_ = path_in(folder_, rows_file_name(shard_));
    const Result<void> safe =
        check_outputs(inputs, std::array{plan_path(folder_), lock_path, rows_path_});
    if (!safe) return safe.error();
    std::error_code error;
    std::filesystem::create_directories(folder_, error);
    if (error) return cannot("write", folder_, error);
    lock_ = platform::open_file(lock_path, "ab");
    if (!lock_) return cannot_write(lock_path);

    using platform::LockResult;
    std::vector<std::string> warnings;
    if (platform::lock_byte(lock_.get(), gate_byte, true) != LockResult::taken)
        warnings.push_back(folder_ +
                           " has no file locks, so a second batch there would go unnoticed");
    const bool is_in_use = platform::is_locked_from(lock_.get(), first_shard_byte);
    if (Result<void> settled = settle_plan(is_in_use); !settled) return settled.error();
    if (platform::lock_byte(lock_.get(), first_shard_byte + shard_.index, false) ==
        LockResult::busy) {
        return in_use_by(shard_.count == 1 ? "another batch"
                                           : fmt::format("another batch with shard {}/{}",
                                                         shard_.index, shard_.count));
    }
    platform::unlock_byte(lock_.get(), gate_byte);
    claimed_ = synced_ = Clock::now();
    if (const Result<void> opened = open_rows(); !opened) return opened.error();
    return warnings;
}

Error ResultsFolder::in_use_by(std::string_view whom) const {
    return {Errc::io,
            fmt::format("{} is in use by {}; wait for it, or give another --out", folder_, whom)};
}

Result<void> ResultsFolder::settle_plan(bool is_in_use) const {
    const std::string text = plan_text(plan_);
    if (has_plan(folder_)) {
        const Result<BatchPlan> old = read_plan(folder_);
        if (!old) return old.error();
        if (plan_text(*old) == text) return {};
        if (is_in_use)
            return in_use_by("another batch, whose files, values, release or shard count differ");
        if (const std::string other = difference(*old, plan_); !other.empty()) {
            return bad_argument(fmt::format(
                "{} holds the results of {}; delete it, or give another --out", folder_, other));
        }
    }
    if (Result<void> written = write_file(plan_path(folder_), text); !written) return written;
    platform::sync(plan_path(folder_));
    return {};
}

Result<void> ResultsFolder::open_rows() {
    rows_ = platform::open_file(rows_path_, "a+b");
    if (!rows_) return cannot_write(rows_path_);
    std::setvbuf(rows_.get(), nullptr, _IONBF, 0);
    const bool is_torn =
        std::fseek(rows_.get(), -1, SEEK_END) == 0 && std::fgetc(rows_.get()) != '\n';
    std::fseek(rows_.get(), 0, SEEK_END);
    if (is_torn && std::fputc('\n', rows_.get()) == EOF) return cannot_write(rows_path_);
    platform::sync(folder_);
    return {};
}

void ResultsFolder::add(const BatchRow& row) {
    const std::string line = row_line(plan_, row);
    const std::scoped_lock lock(mutex_);
    if (!write_error_ && std::fwrite(line.data(), 1, line.size(), rows_.get()) != line.size())
        write_error_ = platform::last_error();
    if (write_error_) throw DiskFailure(write_error_, "cannot write " + rows_path_);
}

void ResultsFolder::sync(bool now) {
    if (!now && Clock::now() < synced_ + 1s) return;
    // A network file system may tell of a full disk only here.
    if (const std::error_code error = platform::sync(rows_.get()))
        throw DiskFailure(error, "cannot write " + rows_path_);
    synced_ = Clock::now();
}

void ResultsFolder::wait_for_other_shards(const std::function<bool()>& go_on) {
    constexpr auto for_latecomers = 2s;
    platform::unlock_byte(lock_.get(), first_shard_byte + shard_.index);
    while (go_on() && (Clock::now() < claimed_ + for_latecomers ||
                       platform::is_locked_from(lock_.get(), gate_byte)))
        std::this_thread::sleep_for(250ms);
}

}  // namespace shapekit
