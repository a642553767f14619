#pragma once

#include <deque>
#include <map>
#include <set>
#include <unordered_map>
#include <vector>

#include "formats/import/instances.h"
#include "formats/unity/project.h"
#include "formats/unity/property.h"

namespace shapekit::unity {

/// The objects that a file unpacks to, in order: its own, and then those of each instance.
struct Layout {
    struct Instance {
        const Block* block = nullptr;
        Layout* source = nullptr;
        std::size_t first = 0;
    };

    std::vector<Block> blocks;
    std::vector<const Block*> own;  ///< Those that have a bearing on collision.
    std::vector<Instance> instances;
    std::set<std::int64_t> scripts;
    std::set<std::int64_t> others;  ///< The ids of the remaining blocks.

    std::unordered_map<std::int64_t, std::size_t> positions;  ///< By id in this file.
    std::size_t size = 0;
    bool is_numbered = false;
    bool is_model = false;
};

/// One of a scene's objects, or one instance's copy of a prefab's.
struct Object {
    Origin origin;
    Modifications modifications;
    bool is_removed = false;

    std::string_view type() const { return origin.block->type(); }
    Place place() const { return origin.block->place(); }
    std::string id() const { return std::to_string(origin.block->id); }  ///< In its own file.
    Lineage lineage() const;
};

/// The main file, or one instance of a prefab.
struct Scope {
    const Layout* layout = nullptr;
    std::size_t first = 0;           ///< Among all the objects.
    const Object* parent = nullptr;  ///< The transform that its root hangs from, if any.
    Origin instance;                 ///< Empty for the main file.
};

/// The type of an object that stands for all within a model but its root.
inline constexpr std::string_view model_part = "ModelPart";

/// The type of an object that stands for one that is named and is not there.
inline constexpr std::string_view lost_object = "Lost";

/// A scene or a prefab with all its instances unpacked and modified.
class Objects {
public:
    /// Has no objects if the files have no 2D collider, or are reported to be at fault.
    Objects(Importer& importer, const Project& project, const ImportedFile& main);

    const std::vector<Object>& all() const { return objects_; }

    Property properties(const Object& object) const;

    /// The object that a property names; null if it names none.
    const Object* follow(const Property& property) const;

    bool is_own(const Object& object) const { return object.origin.scope == &scopes_.front(); }

private:
    FileSurvey survey(const ImportedFile& file);
    Layout* source_of(const Block& instance, FileSurvey& survey);
    Layout& layout_of_model(const Block& instance);
    bool number(Layout& layout);
    void unpack(const Scope& scope);
    void modify(const Property& modification, Origin origin, const Scope& instance);

    Importer& importer_;
    const Project& project_;
    std::map<std::uint32_t, Layout> layouts_;  ///< By file.
    std::deque<Layout> models_;
    std::deque<Scope> scopes_;
    std::vector<Object> objects_;
    Block lost_block_{"Lost:", {}};
    Object lost_{{&lost_block_}};
    bool has_colliders_ = false;
};

}  // namespace shapekit::unity
