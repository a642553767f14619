#pragma once

#include <shapekit/result.h>

#include <string>
#include <vector>

#include "base/source.h"

// A table as a spreadsheet saves it, or as it is typed.

namespace shapekit {

struct CsvCell {
    std::string text;  ///< Without its quotes and the blanks around it.
    std::size_t offset = 0;

    friend auto operator<=>(const CsvCell&, const CsvCell&) = default;
};

using CsvRow = std::vector<CsvCell>;

/// The rows that have any text. A first line "sep=;" or else the header says whether commas,
/// semicolons or tabs part the cells; a [list] or {map} needs no quotes. Numbers come back with a
/// decimal point. Fails with a finding for an open quote, or a number that can be read in two ways.
Result<std::vector<CsvRow>> read_csv(const Source& source);

}  // namespace shapekit
