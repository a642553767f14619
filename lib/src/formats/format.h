#pragma once

#include <shapekit/asset.h>

#include <span>
#include <string>
#include <string_view>

#include "formats/mending.h"
#include "formats/reading.h"

namespace shapekit {

/// A row of the one table of shape formats.
struct Format {
    FormatInfo info;  ///< `readable` and `writable` follow from the functions that are not null.
    /// Whether a file is of this format, given that it is of none before it in the table.
    bool (*recognises)(const FileContent& file) = nullptr;
    void (*read)(Reading& reading) = nullptr;
    Result<Written> (*write)(const Asset& asset) = nullptr;
    /// The file that was read, changed in the given shapes only. Null if it has no layout to keep.
    std::string (*edit)(const Reading& reading,
                        std::span<const Replacement> replacements) = nullptr;
};

/// The first format in the table that recognises the file.
const Format& recognised(const FileContent& file);

/// Fails with `Errc::invalid_argument`.
Result<const Format*> format_named(std::string_view name);

/// Reads the file in the named format, or else in the one that its content shows, and gives that
/// format. Fails with `Errc::invalid_argument` for an option that is out of range.
Result<const Format*> read_into(Reading& reading, std::string_view format = {});

}  // namespace shapekit
