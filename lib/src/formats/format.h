#pragma once

#include <shapekit/asset.h>

#include <span>
#include <string>
#include <string_view>

#include "formats/export/exported.h"
#include "formats/mending.h"
#include "formats/reading.h"

namespace shapekit {

struct Level;
struct LevelNotes;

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
    /// In place of `write`, for a format that holds more than an asset does.
    Result<Written> (*write_level)(const Level& level) = nullptr;
    bool is_level = false;  ///< Whether its files put bodies in their places in a game's world.
    /// In place of `write`, for a game engine.
    Result<void> (*write_engine)(const Blueprint& level, Exported& out) = nullptr;
    EngineNeeds needs;

    bool holds_levels() const { return write_level != nullptr || write_engine != nullptr; }
};

/// The first format in the table that recognises the file.
const Format& recognised(const FileContent& file);

/// Fails with `Errc::invalid_argument`.
Result<const Format*> format_named(std::string_view name);

/// Reads the file in the named format, or else in the one that its content shows, and gives that
/// format. Fails with `Errc::invalid_argument` for an option that is out of range.
Result<const Format*> read_into(Reading& reading, std::string_view format = {});

/// What `ExportOptions::mustache` writes. It is not in the table.
Format template_format();

/// As `write_asset`. The `notes` count only in a format that `holds_levels`.
Result<Exported> write_with_notes(const Asset& asset, const LevelNotes& notes, const Format& format,
                                  const ExportOptions& options);

}  // namespace shapekit
