#include "formats/readers/physics_editor.h"

#include "formats/import/xml.h"
#include "formats/readers/readers.h"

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
