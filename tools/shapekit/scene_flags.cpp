#include "scene_flags.h"

#include <fmt/core.h>
#include <shapekit/files.h>
#include <shapekit/text.h>

#include "output.h"

namespace shapekit::tool {

void SceneFlags::describe(Options& options) {
    const auto take = [this](const std::string& text) -> std::string {
        const std::size_t equals = text.find('=');
        if (equals == std::string::npos)
            return fmt::format("{} is not KEY=VALUE, such as bodies.ball.mass=2", quote(text));
        overrides_.push_back({text.substr(0, equals), text.substr(equals + 1)});
        return {};
    };
    options.add({.names = "--set",
                 .placeholder = "KEY=VALUE",
                 .help = "Change a value of the scene; may be repeated",
                 .take = take,
                 .repeats = true});
}

Result<Scene> SceneFlags::build(std::string content, const std::string& path,
                                const CheckOptions& check) const {
    const Result<SceneFile> file = SceneFile::parse(std::move(content), input_name(path), check);
    Result<Scene> scene = file ? file->build(overrides_) : file.error();
    if (scene) report(scene->findings());
    return scene;
}

}  // namespace shapekit::tool
