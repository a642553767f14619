#include "project/inputs.h"

#include <shapekit/scene.h>

#include "base/findings.h"

namespace shapekit {

Result<FileView> view_file(const std::string& path, const FileReader& reader) {
    return reader ? reader(path) : view_of(read_file(path));
}

Result<FileView> view_shapes(const std::string& path, const FileReader& reader) {
    Result<FileView> content = view_file(path, reader);
    if (!content || !is_scene(content->bytes(), path)) return content;
    return failure(error_at(Rule::unsupported, Location{input_name(path)},
                            "this is a scene, not a file of shapes",
                            "validate, collide, simulate, batch and render take scenes"));
}

}  // namespace shapekit
