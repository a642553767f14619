#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "formats/import/importer.h"

namespace shapekit::unity {

/// Which `.meta` files are searched for a guid. Those of scripts never are.
enum class AssetKind : std::uint8_t {
    text,      ///< Prefabs and physics materials.
    imported,  ///< All else, such as images and models.
};

/// The project that holds the main file. Its paths are relative to that file's folder.
class Project {
public:
    Project(Importer& importer, const ImportedFile& main);

    /// A file of ProjectSettings, such as "TagManager.asset", if it is there.
    std::optional<ImportedFile> settings(std::string_view name) const;

    /// The path of the asset with this guid. The project is searched at most once for each kind.
    std::optional<std::string> find(std::string_view guid, AssetKind kind) const;

    /// Opens a path that `find` gave.
    std::optional<ImportedFile> open(FileRequest request) const;

    /// Reports that `find` gave nothing. `what` is such as "prefab".
    void report_missing(std::string_view what, std::string_view guid, Place place,
                        Severity severity = Severity::error) const;

private:
    Importer& importer_;
    ImportedFile main_;
    std::filesystem::path root_;
    std::string way_up_;  ///< To the root, such as "../../".
};

}  // namespace shapekit::unity
