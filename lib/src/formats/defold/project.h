#pragma once

#include <optional>
#include <string_view>

#include "formats/defold/message.h"

namespace shapekit::defold {

/// The nearest `game.project` above the main file.
class Project {
public:
    /// Gives the importer its `EngineRules`.
    explicit Project(Importer& importer);

    Importer& importer() const { return importer_; }
    bool is_3d() const { return is_3d_; }

    /// The file that a field names. Nothing if it names none, or one of Defold's own, which have no
    /// collision, or if that is reported to be unreadable.
    std::optional<ImportedFile> open(Field path, std::string_view what,
                                     bool as_bytes = false) const;

private:
    void read_setting(std::string_view key, std::string_view value, Place place,
                      EngineRules& rules);

    Importer& importer_;
    std::optional<ImportedFile> file_;
    bool is_3d_ = false;
};

}  // namespace shapekit::defold
