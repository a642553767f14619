#pragma once

#include <shapekit/batch.h>
#include <shapekit/scene.h>

#include <string>
#include <vector>

#include "batch/csv.h"

namespace shapekit {

/// A table with a column for each key and a row for each run. Without a file it has one row, which
/// sets nothing.
struct CaseTable {
    std::string name;
    std::string text;  ///< Decoded, for findings.
    CsvRow keys;
    std::vector<CsvRow> rows{CsvRow{}};  ///< Each as long as `keys`. An empty cell sets nothing.

    /// No key may be one of `sweep`'s. Fails with `Errc::io` if the file cannot be read, and with
    /// `Errc::invalid_argument` and a finding if it is no such table.
    static Result<CaseTable> read(const std::string& path, const BatchOptions& options);

    /// Of the cells that are not empty.
    std::vector<Override> overrides(std::size_t row) const;

    /// How many different cells the column has.
    std::uint64_t value_count(std::size_t column) const;
};

/// Builds each row, by itself or else with `others`. Fails with `Errc::invalid_argument` and a
/// finding for each of the first keys and cells that a sound scene refuses.
Result<void> try_cases(const SceneFile& file, const std::string& name, const CaseTable& cases,
                       std::span<const Override> others);

}  // namespace shapekit
