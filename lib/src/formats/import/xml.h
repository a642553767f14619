#pragma once

#include <pugixml.hpp>

#include <string_view>

#include "formats/import/importer.h"

namespace shapekit {

/// The name of the root element, without a prefix, if the file starts as XML does. It looks no
/// further than that.
std::string_view xml_root_name(const FileContent& file);

/// A parsed XML file whose faults go to an importer.
class XmlFile {
public:
    /// Reports bad syntax, and nesting past the limit; `root()` is then null.
    XmlFile(Importer& importer, const ImportedFile& file);

    pugi::xml_node root() const;
    Place place(pugi::xml_node node) const;

private:
    std::uint32_t id_;
    pugi::xml_document document_;
};

}  // namespace shapekit
