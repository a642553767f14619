#include "formats/physics_editor/exporters.h"

#include "formats/foreign.h"
#include "formats/import/xml.h"

namespace shapekit {

bool is_physics_editor(std::string_view content, std::string_view /*name*/) {
    const std::string root = xml_root_name(content);
    return root == "bodydef" || root == "plist" || is_physics_editor_json(content);
}

void read_physics_editor(Reading& reading) {
    if (xml_root_name(reading.request().content).empty()) {
        read_physics_editor_json(reading);
    } else {
        read_physics_editor_xml(reading);
    }
}

}  // namespace shapekit
