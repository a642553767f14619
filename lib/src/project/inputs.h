#pragma once

#include <shapekit/files.h>

namespace shapekit {

/// By `reader`, or by `read_file` if that is empty.
Result<FileView> view_file(const std::string& path, const FileReader& reader);

/// The same, but a scene is refused.
Result<FileView> view_shapes(const std::string& path, const FileReader& reader);

}  // namespace shapekit
