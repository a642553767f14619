#pragma once

#include "command.h"

// Each is defined in the file of its name.

namespace shapekit::tool {

std::unique_ptr<Command> validate_command();
std::unique_ptr<Command> collide_command();
std::unique_ptr<Command> convert_command();
std::unique_ptr<Command> info_command();
std::unique_ptr<Command> explain_command();
std::unique_ptr<Command> simulate_command();
std::unique_ptr<Command> render_command();
std::unique_ptr<Command> batch_command();
std::unique_ptr<Command> report_command();

}  // namespace shapekit::tool
