#pragma once

#include <map>
#include <string>
#include <string_view>

#include "formats/import/importer.h"

namespace shapekit::svg {

/// The entities that a DOCTYPE defines, as Illustrator does for namespaces and styles. External
/// ones are never read.
class Entities {
public:
    /// `prolog` is the text before the root element, and must outlive this.
    Entities(Importer& importer, std::string_view prolog);

    /// Whether `text` refers to one of them.
    bool occur_in(std::string_view text) const;

    /// `text` with their values in their places, which count as unpacked data.
    std::string expand(std::string_view text, Place place, std::size_t depth = 0);

private:
    struct Entity {
        std::string_view written;
        std::string value;
        enum : std::uint8_t { unread, reading, read } state = unread;
    };

    const std::string& value_of(Entity& entity, Place place, std::size_t depth);

    Importer& importer_;
    std::map<std::string_view, Entity> entities_;
};

}  // namespace shapekit::svg
