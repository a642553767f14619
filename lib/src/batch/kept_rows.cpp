#include "batch/kept_rows.h"

#include <fmt/core.h>

#include <filesystem>
#include <fstream>
#include <unordered_map>

#include "batch/records.h"

namespace shapekit {
namespace {

constexpr std::string_view rows_ending = ".rows";

std::vector<std::string> rows_files_in(const std::string& folder) {
    std::vector<std::string> paths;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder, error); !error && entry != end(entry);
         entry.increment(error)) {
        std::error_code ignored;
        if (entry->path().extension() == rows_ending && entry->is_regular_file(ignored))
            paths.push_back(entry->path().generic_string());
    }
    if (error) throw DiskFailure(error, "cannot read " + folder);
    return paths;
}

/// Spares each of a thousand shards the reading of all the others' rows.
bool is_of_fellow_shard(const std::string& path, const Shard& shard) {
    return path.ends_with(fmt::format("-of-{}{}", shard.count, rows_ending)) && shard.count > 1 &&
           !path.ends_with(rows_file_name(shard));
}

}  // namespace

std::string rows_file_name(const Shard& shard) {
    return fmt::format("shard-{}-of-{}{}", shard.index, shard.count, rows_ending);
}

void KeptRows::read_folder(const std::string& folder) {
    std::unordered_map<std::uint64_t, std::uint64_t> first_runs;
    for (std::size_t i = 0; i < plan_.scenes.size(); ++i)
        first_runs.emplace(plan_.scenes[i].digest, i * plan_.variations);

    for (const std::string& path : rows_files_in(folder)) {
        if (is_of_fellow_shard(path, shard_)) continue;
        std::ifstream file(std::filesystem::path(path), std::ios::binary);
        for (std::string line; std::getline(file, line);) {
            const std::optional<StoredRow> stored = parse_row(plan_, line);
            if (!stored || stored->variation >= plan_.variations) continue;
            const auto scene = first_runs.find(stored->scene_digest);
            if (scene != first_runs.end()) keep(scene->second + stored->variation, line);
        }
        if (!file.eof()) throw DiskFailure(platform::last_error(), "cannot read " + path);
    }
}

void KeptRows::add(const BatchRow& row) {
    std::string line = row_line(plan_, row);
    line.pop_back();
    keep(row.run, line);
}

std::optional<BatchRow> KeptRows::find(std::uint64_t run) {
    if (count_ == 0) return std::nullopt;
    std::string line;
    {
        const std::scoped_lock lock(mutex_);
        const LineSpan place = place_of(run);
        if (place.size == 0) return std::nullopt;
        line.resize(place.size);
        lines_.read(place.offset, std::as_writable_bytes(std::span{line}));
    }
    std::optional<StoredRow> stored = parse_row(plan_, line);
    if (!stored) return std::nullopt;
    stored->row.run = run;
    return std::move(stored->row);
}

KeptRows::LineSpan KeptRows::place_of(std::uint64_t run) {
    LineSpan place;
    places_.read(run / shard_.count * sizeof place, std::as_writable_bytes(std::span{&place, 1}));
    return place;
}

void KeptRows::keep(std::uint64_t run, std::string_view line) {
    if (run % shard_.count != shard_.index || place_of(run).size != 0) return;
    const LineSpan place{lines_.size(), line.size()};
    lines_.append(line);
    places_.write(run / shard_.count * sizeof place, std::as_bytes(std::span{&place, 1}));
    ++count_;
}

}  // namespace shapekit
