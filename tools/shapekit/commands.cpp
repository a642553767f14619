#include "commands.h"

namespace shapekit::tool {

std::vector<std::unique_ptr<Command>> all_commands() {
    std::vector<std::unique_ptr<Command>> commands;
    commands.push_back(validate_command());
    commands.push_back(convert_command());
    commands.push_back(collide_command());
    commands.push_back(info_command());
    commands.push_back(simulate_command());
    commands.push_back(batch_command());
    commands.push_back(report_command());
    commands.push_back(render_command());
    commands.push_back(explain_command());
    return commands;
}

}  // namespace shapekit::tool
