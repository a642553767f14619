#include "formats/physics_editor/exporters.h"

#include "formats/foreign.h"
#include "formats/import/xml.h"

namespace shapekit {

bool is_physics_editor(const FileContent& file) {
    const std::string_view root = xml_root_name(file);
    return root == "bodydef" || root == "plist" || is_physics_editor_json(file);
}

void read_physics_editor(Reading& reading) {
    if (xml_root_name(reading.file()).empty()) {
        read_physics_editor_json(reading);
    } else {
        read_physics_editor_xml(reading);
    }
}

}  // namespace shapekit
