#include "formats/unity/prefabs.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <limits>
#include <utility>

#include "base/words.h"

namespace shapekit::unity {
namespace {

// The positions of a model's three objects.
constexpr std::size_t model_root = 0;
constexpr std::size_t model_transform = 1;
constexpr std::size_t model_rest = 2;

bool bears_on_collision(std::string_view type) {
    return type == "GameObject" || type == "Transform" || type == "RectTransform" ||
           type == "Grid" || type == "Tilemap" || type == "Rigidbody" || type.ends_with("2D");
}

bool is_3d_collider(const Block& block) {
    return !block.is_stripped &&
           (block.type().ends_with("Collider") || block.type() == "CharacterController");
}

/// Whether it is a model or a layered image, to which Unity's own importers give no 2D collider.
bool is_art(const std::string& path) {
    constexpr auto extensions = std::to_array<std::string_view>(
        {".psb", ".psd", ".ase", ".aseprite", ".svg", ".fbx", ".obj", ".dae", ".blend", ".glb",
         ".gltf", ".3ds", ".dxf", ".max", ".ma", ".mb"});
    return std::ranges::count(extensions,
                              lower_case(std::filesystem::path(path).extension().string())) > 0;
}

std::int64_t instance_of(const Block& block) {
    return block.peek({"m_PrefabInstance", "m_PrefabInternal"}).id;
}

std::string_view source_guid(const Block& instance) {
    return instance.peek({"m_SourcePrefab", "m_ParentPrefab"}).guid;
}

/// The id that an object of a prefab has in the file that holds the instance.
std::int64_t nested_id(std::int64_t instance, std::int64_t source) {
    return (instance ^ source) & std::numeric_limits<std::int64_t>::max();
}

/// Sorts out the layout's blocks, and gives those of the instances that are to be unpacked.
std::vector<const Block*> sort_out(Layout& layout) {
    std::vector<const Block*> instances;
    std::set<std::int64_t> copied;  // Old scenes may hold an instance's objects in full.
    for (const Block& block : layout.blocks) {
        const std::string_view type = block.type();
        if (type == "PrefabInstance" || type == "Prefab") {
            instances.push_back(&block);
        } else if (!bears_on_collision(type)) {
            (type == "MonoBehaviour" ? layout.scripts : layout.others).insert(block.id);
        } else if (!block.is_stripped) {
            layout.own.push_back(&block);
            if (type == "GameObject") copied.insert(instance_of(block));
        }
    }
    std::erase_if(instances, [&](const Block* block) { return copied.contains(block->id); });
    return instances;
}

/// Lets each stripped object's id lead to the object that it stands for.
void number_stripped(Layout& layout) {
    std::unordered_map<std::int64_t, const Layout::Instance*> by_id;
    for (const Layout::Instance& instance : layout.instances) by_id[instance.block->id] = &instance;
    for (const Block& block : layout.blocks) {
        const auto instance = block.is_stripped ? by_id.find(instance_of(block)) : by_id.end();
        if (instance == by_id.end()) continue;
        const Layout& source = *instance->second->source;
        const auto found = source.positions.find(
            block.peek({"m_CorrespondingSourceObject", "m_PrefabParentObject"}).id);
        if (found != source.positions.end()) {
            layout.positions[block.id] = instance->second->first + found->second;
        } else if (source.is_model) {
            layout.positions[block.id] = instance->second->first + model_rest;
        }
    }
}

/// The one object whose `path` an instance modifies, or 0.
std::int64_t only_target(const std::vector<Property>& modifications, std::string_view path) {
    std::set<std::int64_t> targets;
    for (const Property& entry : modifications)
        if (entry["propertyPath"].text() == path) targets.insert(entry["target"].reference().id);
    return targets.size() == 1 ? *targets.begin() : 0;
}

}  // namespace

Lineage Object::lineage() const {
    Lineage line;
    for (Origin at = origin; at.scope != nullptr; at = at.scope->instance)
        line.insert(line.begin(), {at.block->place(), std::to_string(at.block->id)});
    return line;
}

Objects::Objects(Importer& importer, const Project& project, const ImportedFile& main)
    : importer_(importer), project_(project) {
    const auto survey_file = [&](const ImportedFile& file) { return survey(file); };
    if (!may_unpack_instances(importer, main, survey_file) || !has_colliders_) return;
    Layout& layout = layouts_.at(main.id);
    if (!number(layout)) return;
    objects_.resize(layout.size);
    scopes_.push_back({&layout});
    unpack(scopes_.back());
}

FileSurvey Objects::survey(const ImportedFile& file) {
    Layout& layout = layouts_[file.id];
    layout.blocks = blocks_of(importer_, file);
    FileSurvey held;
    // A node is a value, which takes some 32 bytes of text.
    const auto count = [&](const Block& block) { held.own.nodes += 1 + block.text().size() / 32; };
    for (const Block* block : sort_out(layout)) {
        count(*block);
        if (Layout* source = source_of(*block, held)) layout.instances.push_back({block, source});
    }
    for (const Block* block : layout.own) {
        count(*block);
        has_colliders_ = has_colliders_ || block->type().ends_with("Collider2D");
    }
    for (const Block& block : layout.blocks)
        if (is_3d_collider(block))
            importer_.set_aside("3D collider", block.place(), 1, "only 2D physics is read");
    return held;
}

Layout* Objects::source_of(const Block& instance, FileSurvey& survey) {
    const std::string_view guid = source_guid(instance);
    // An old prefab describes itself in such a block.
    if (guid.empty() && instance.type() == "Prefab") return nullptr;
    if (const std::optional<std::string> path = project_.find(guid, AssetKind::text)) {
        const std::optional<ImportedFile> file = project_.open({.path = *path,
                                                                .named_at = instance.place(),
                                                                .what = "prefab",
                                                                .help = restore_as_text});
        if (!file) return nullptr;
        survey.instances.push_back({*file, instance.place()});
        return &layouts_[file->id];
    }
    const std::optional<std::string> path = project_.find(guid, AssetKind::imported);
    if (!path) {
        project_.report_missing("prefab", guid, instance.place());
        return nullptr;
    }
    if (!is_art(*path))
        importer_.leave_out("instance of a file that a plug-in imports", instance.place(), 1,
                            "the colliders that the plug-in makes are not saved; read " +
                                quote(path->substr(path->rfind('/') + 1)) +
                                " itself, or unpack the instance in Unity");
    return &layout_of_model(instance);
}

/// A model or a layered image is binary. But an instance always names and places its root.
Layout& Objects::layout_of_model(const Block& instance) {
    Layout& layout = models_.emplace_back();
    layout.blocks.emplace_back("GameObject: {}", instance.place());
    layout.blocks.emplace_back("Transform: {m_GameObject: {fileID: 1}}", instance.place());
    layout.blocks.emplace_back("ModelPart: {}", instance.place());
    for (const Block& block : layout.blocks) layout.own.push_back(&block);
    layout.size = layout.own.size();
    layout.is_numbered = layout.is_model = true;

    const Property root(importer_, {&instance}, instance.root(importer_).item(0));
    const std::vector<Property> entries = root["m_Modification"]["m_Modifications"].items();
    const std::int64_t name = only_target(entries, "m_Name");
    std::int64_t transform = only_target(entries, "m_RootOrder");
    if (transform == 0) transform = only_target(entries, "m_LocalEulerAnglesHint.x");
    if (name != 0 && transform != 0)
        layout.positions = {{1, model_root}, {name, model_root}, {transform, model_transform}};
    return layout;
}

bool Objects::number(Layout& layout) {
    if (std::exchange(layout.is_numbered, true)) return true;
    for (const Block* block : layout.own) {
        if (!layout.positions.emplace(block->id, layout.size++).second)
            importer_.error(Rule::duplicate_key, block->place(),
                            "an earlier object has this id too",
                            "a merge may have copied it; keep one of them");
    }
    for (Layout::Instance& instance : layout.instances) {
        if (!number(*instance.source)) return false;
        const auto& inner = instance.source->positions;
        if (!importer_.may_unpack(32 * inner.size(), instance.block->place())) return false;
        instance.first = layout.size;
        layout.size += instance.source->size;
        for (const auto& [id, position] : inner)
            layout.positions.emplace(nested_id(instance.block->id, id), instance.first + position);
    }
    number_stripped(layout);
    return true;
}

void Objects::unpack(const Scope& scope) {
    const Layout& layout = *scope.layout;
    for (std::size_t i = 0; i < layout.own.size(); ++i)
        objects_[scope.first + i].origin = {layout.own[i], &scope};
    for (const Layout::Instance& instance : layout.instances) {
        const Origin origin{instance.block, &scope};
        const Property modification =
            Property(importer_, origin, instance.block->root(importer_).item(0))["m_Modification"];
        const Object* parent = follow(modification["m_TransformParent"]);
        const Scope& inner =
            scopes_.emplace_back(Scope{instance.source, scope.first + instance.first,
                                       parent == nullptr ? scope.parent : parent, origin});
        unpack(inner);
        modify(modification, origin, inner);
    }
}

/// Unity keeps the modifications of objects that a prefab no longer has, and those of a prefab that
/// was replaced, and ignores them.
void Objects::modify(const Property& modification, Origin origin, const Scope& instance) {
    const std::string_view source = source_guid(*origin.block);
    const auto target = [&](const Property& reference) {
        const auto [id, guid] = reference.reference();
        const auto& positions = instance.layout->positions;
        const auto found = guid.empty() || guid == source ? positions.find(id) : positions.end();
        return found == positions.end() ? nullptr : &objects_[instance.first + found->second];
    };
    for (const Property& entry : modification["m_Modifications"].items()) {
        if (Object* object = target(entry["target"]))
            object->modifications[entry["propertyPath"].text()] = {origin, entry.node()};
    }
    for (const std::string_view key : {"m_RemovedComponents", "m_RemovedGameObjects"}) {
        for (const Property& reference : modification[key].items())
            if (Object* object = target(reference)) object->is_removed = true;
    }
}

Property Objects::properties(const Object& object) const {
    return {importer_, object.origin, object.origin.block->root(importer_).item(0),
            &object.modifications};
}

const Object* Objects::follow(const Property& property) const {
    const Reference reference = property.reference();
    if (reference.id == 0) return nullptr;
    const Scope& scope = *property.scope();
    const auto found = scope.layout->positions.find(reference.id);
    if (found == scope.layout->positions.end() || !reference.guid.empty()) return &lost_;
    return &objects_[scope.first + found->second];
}

}  // namespace shapekit::unity
