#pragma once

#include <string>
#include <string_view>

#include "text/document_builder.h"

// Naming the causes of faults in YAML.

namespace shapekit {

/// Throws `FatalFlaw` at one that stands for a space. Pasted text brings them, and YAML takes them
/// for letters, so that an indented key would become another key of another map.
void refuse_no_break_spaces(std::string_view source);

/// What yaml-cpp's `message` at `offset` means for the file's author. `last_node` is where the
/// last node that was read starts.
FatalFlaw explain_yaml_error(const std::string& message, std::size_t offset,
                             std::string_view source, std::size_t last_node);

}  // namespace shapekit
