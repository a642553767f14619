#pragma once

#include <vector>

#include "formats/export/exported.h"
#include "formats/export/part.h"
#include "formats/level.h"

// A level as the writers for engines want it: in the engine's axes, with nothing left to work out.

namespace shapekit {

struct EngineBody {
    BodySettings settings;
    std::vector<Part> parts;
    double mass = 0;  ///< 0 if it is not weighed.
    Vec2 center;      ///< Of mass, in its frame.
    double inertia = 0;
    int group = 0;  ///< Bodies that share a number below 0 never collide.

    bool is_dynamic() const { return settings.type == BodyType::dynamic; }
    Vec2 to_world(Vec2 point) const;
    Vec2 to_local(Vec2 point) const;
};

struct Blueprint {
    ExportOptions options;
    std::vector<EngineBody> bodies;
    /// Axes have length 1, travel counts between the anchors, and lengths and targets are set.
    std::vector<JointSettings> joints;
    std::vector<std::pair<BodyId, BodyId>> apart;  ///< Further pairs that never collide.
    std::vector<LevelPoint> points;
    LevelWorld world;
    Vec2 gravity;
    YAxis y_axis = YAxis::up;

    double meter() const { return world.units_per_meter.value_or(1); }

    /// Against gravity, or up the screen, in a body's frame.
    Vec2 up_in(const EngineBody& body) const;

    /// The joint's first body. The world is a static one at the origin.
    const EngineBody& body_a(const JointSettings& joint) const;
};

/// Counts in `losses` what does not come through.
Result<Blueprint> make_blueprint(Asset asset, LevelNotes notes, const EngineNeeds& needs,
                                 const ExportOptions& options, Exported& losses);

/// Turns the solid polygons of static bodies into chains around all that they cover together.
Result<void> outline_static_bodies(Blueprint& level, Exported& losses);

/// For an engine that has a layer for each kind of body, and a mask of the layers that it meets.
struct LayerTable {
    std::vector<std::size_t> layers;   ///< By body. Layer 0 is that of the default filter.
    std::vector<std::uint32_t> masks;  ///< By layer.
};

/// Nothing if it takes more than `most` layers, which is at most 32.
std::optional<LayerTable> layer_table(const Blueprint& level, std::size_t most);

/// Counts the settings that differ from those of an engine that keeps them in its project.
void lose_world_settings(const Blueprint& level, Vec2 usual_gravity, double usual_rate,
                         Exported& losses);

}  // namespace shapekit
