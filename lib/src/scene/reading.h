#pragma once

#include <shapekit/asset.h>
#include <shapekit/filter.h>

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/digest.h"
#include "check/allowances.h"
#include "collide/box_tree.h"
#include "scene/names.h"
#include "scene/references.h"
#include "scene/scene_data.h"
#include "text/document_reader.h"

// From a document to a `SceneData`. Each `read_` function reads one part of a scene, reports what
// is wrong with it, and leaves enough for the later parts to be judged without false alarms.

namespace shapekit {

inline constexpr NumberRange least_length{.min = 1 / limits::coordinate};

enum class ScenePurpose : std::uint8_t {
    run,       ///< Errors in shapes that can be repaired become warnings.
    validate,  ///< Every finding in every file, at its own severity.
};

/// What a scene defines under names, for other parts to refer to.
template <class T>
struct Definitions {
    std::unordered_map<std::string_view, T> values;
    std::vector<std::string_view> names;
    bool in_doubt = false;  ///< Whether a fault may hide some, so that unknown names mean nothing.

    bool add(std::string_view name, T value) {
        names.push_back(name);
        return values.emplace(name, std::move(value)).second;
    }
};

/// One item of `levels`.
struct SceneLevel {
    const Level* level = nullptr;
    Node node;
    BodyId first_body = 0;
    const References::File* file = nullptr;
    References::Choice choice;
};

/// What a whole reading lends to those of its excerpts.
struct SceneIndex {
    Source source;
    BodyNames bodies;
    Definitions<Vec2> points;
    Definitions<std::shared_ptr<const GroupFilterTable>> tables;  ///< Null if at fault.
    std::size_t piece_count = 0;
    std::optional<BoxTree> static_pieces;  ///< Made when `check_crowding` first needs it.
};

struct SceneReading {
    SceneReading(const Document& document, References& files, ScenePurpose why);

    /// For `reread_scene`. `made` is what came of the reading of the `whole`.
    SceneReading(const Document& excerpt, References& files, const SceneReading& whole,
                 const SceneData& made);

    const SceneReading* earlier = nullptr;  ///< That whole reading.
    std::shared_ptr<SceneIndex> index;
    DocumentReader reader;
    Node root;
    References& references;
    ScenePurpose purpose;
    bool levels_in_doubt = false;
    bool view_in_doubt = false;
    bool bodies_in_doubt = false;
    bool joints_in_doubt = false;
    SceneData scene;

    std::vector<SceneLevel> levels;
    std::size_t level_bodies = 0;                ///< They come first, each a group of its own.
    GroupMask level_groups = 0;                  ///< That they belong to, besides the first.
    std::map<BodyId, BodySettings> as_in_level;  ///< Those that `bodies` has changed.
    Definitions<Vec2>& points = index->points;
    std::deque<std::string> made_names;  ///< For those of a level that were taken.
    std::deque<LoadedBody> made_shapes;  ///< Of `parts`.
    std::size_t shape_count = 0;         ///< Of all the bodies so far.

    Definitions<const LoadedBody*> shapes;  ///< Null if at fault.
    Definitions<std::shared_ptr<const GroupFilterTable>>& tables = index->tables;
    Definitions<BodyId> emitters;
    BodyNames& bodies = index->bodies;
    BodyNames joints;          ///< Joints are named and numbered as bodies are.
    Patched<Node> body_nodes;  ///< For each group: its item of `bodies`, or else of `levels`.
    std::set<std::size_t> unsound_groups;          ///< Those that were read with a finding.
    std::vector<std::pair<Node, Severity>> globs;  ///< For `check_globs`.
    std::vector<std::pair<Node, Severity>> joint_globs;

    /// Adds the findings of another file, unless `source` has given its findings before.
    void add_foreign(const void* source, const Findings& findings);

    /// How many findings there are so far, but for advice, which leaves a value fit to check.
    std::size_t fault_count() const { return reader.count() - advice_count_; }

    /// The scene's own findings, then those of other files.
    Findings take_findings();

    /// The value that `name` refers to, or null. `what` is "shape" or the like.
    template <class T>
    const T* find(const Definitions<T>& definitions, Node name, std::string_view what) {
        if (!reader.text(name)) return nullptr;
        const auto found = definitions.values.find(name.text());
        if (found != definitions.values.end()) return &found->second;
        if (!definitions.in_doubt) unknown_name(name, what, definitions.names);
        return nullptr;
    }

    void unknown_name(Node name, std::string_view what, Words names);

    /// The one body, or joint, that `name` refers to.
    std::optional<BodyId> find_body(Node name);
    std::optional<JointId> find_joint(Node name);

    /// The file that `path` names, if it can be read.
    const References::File* file(Node path);

    /// Reports an adjustable rule, when validating, unless settings or a comment turn it off.
    void advise(Rule rule, Node node, std::string message, std::string help);

    /// The same for a fault that has a place in the world.
    void advise(Fault fault, Node node, Vec2 point);

    /// Keeps the subject of a finding that the reader is about to report at `offset`.
    void note_subject(std::uint32_t offset, const Finding& finding);

    /// Radians, within the limit on coordinates.
    std::optional<double> angle(Node node);

    /// Warns that a value is allowed but does nothing `when`, as in "on a static body".
    void no_effect(Node value, std::string_view when, std::string help);

    /// Warns of each of `keys` that `map` has, in the side view.
    void for_map_view(Node map, Words keys);

    /// Reports the later of two keys that exclude each other, if `map` has both.
    void one_of(Node map, std::string_view first, std::string_view second);

    Location locate(Node node) const;

    /// How many steps `seconds` is, to the nearest.
    std::uint64_t steps_in(double seconds) const;

private:
    std::size_t advice_count_ = 0;
    const Source& source_ = index->source;
    std::set<const void*> reported_;
    Findings foreign_;
    Findings own_;  ///< Those of the scene that the reader does not have.
    std::map<std::tuple<std::uint32_t, std::uint32_t, Rule>, std::string>
        subjects_;  ///< By line and column.
    Allowances allowances_;
};

/// Everything, in the order below.
void read_scene(SceneReading& reading);

/// Reads an excerpt, whose items that have a shape stand for these `groups`. False if its bodies do
/// not have the names, numbers and types that they had in the whole.
bool reread_scene(SceneReading& reading, std::span<const std::size_t> groups);
bool reread_bodies(SceneReading& reading, std::span<const std::size_t> groups);

void read_terrain(SceneReading& reading);
void read_grid(SceneReading& reading);
void read_shapes(SceneReading& reading);
void read_filter_tables(SceneReading& reading);
void read_bodies(SceneReading& reading);
void read_joints(SceneReading& reading);  ///< Adds to those that the scene has already.
void read_emitters(SceneReading& reading);
void read_actions(SceneReading& reading);
void check_first_particles(SceneReading& reading);  ///< Actions decide which leave at the start.
void read_expectations(SceneReading& reading);
void check_globs(SceneReading& reading);  ///< Reports those that match no name.

/// The `belongs_to`, `collides_with` and `filter` of a body or an emitter, over those of a level's
/// body if it is one.
Filter read_filter(SceneReading& reading, Node owner, std::optional<Filter> of_level = {});
std::optional<GroupMask> read_groups(DocumentReader& reader, Node groups);

/// `[least x, least y, greatest x, greatest y]`.
std::optional<Bounds> read_region(DocumentReader& reader, Node region);

/// A glob over the names of bodies, particles and the terrain. It must match one of them.
std::optional<std::string> read_pattern(SceneReading& reading, Node pattern, Severity if_wild);

/// The same over the names of joints.
std::optional<std::string> read_joint_pattern(SceneReading& reading, Node pattern);

/// False, with a finding, if more pairs of pieces overlap at the start than an engine could hold.
bool check_crowding(SceneReading& reading);

/// Warns of dynamic bodies that start deep inside others, among those that were read soundly.
void check_start(SceneReading& reading);

/// The rules `gap`, `lip` and `far-from-origin`, if the scene was read soundly.
void check_level(SceneReading& reading);

/// Adds what a finished reading took from outside the scene's text, and takes its findings.
void add_inputs(Digest& digest, SceneReading& reading);

}  // namespace shapekit
