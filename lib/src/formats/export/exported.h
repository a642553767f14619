#pragma once

#include <shapekit/asset.h>

#include <map>
#include <optional>
#include <string>

// What goes into a writer for an engine, besides the level, and what comes out.

namespace shapekit {

struct Blueprint;
class Template;

struct ExportOptions {
    std::string name = "shapes";  ///< Of the whole, for what needs one.
    bool outlines = false;
    const Template* mustache = nullptr;
};

/// What a writer needs done to a level.
struct EngineNeeds {
    std::optional<YAxis> y_axis;  ///< Unset: the level's own.
    bool is_box2d = false;        ///< Whether polygons must be such as Box2D keeps.
    bool has_chains = false;
    /// Whether its file lists bodies for a game to place, so that one without a type is dynamic.
    bool is_catalogue = false;
    bool weighs_all = false;  ///< Static bodies too.
};

struct Exported : Written {
    std::map<std::string, std::string> help;  ///< For some of what is left out: what to do.

    void lose(std::string_view what, std::size_t count = 1, std::string what_to_do = {});
};

}  // namespace shapekit
