#include "formats/defold/collection.h"

#include <fmt/core.h>

#include <map>

#include "base/words.h"

namespace shapekit::defold {
namespace {

Placement placement_in(Field instance) {
    const Field scale3 = instance["scale3"];
    return {pose_in(instance), vec3_in(scale3, scale3 ? 1 : instance["scale"].number(1))};
}

std::shared_ptr<const GameObject> object_of(const Project& project, Field instance) {
    Importer& importer = project.importer();
    const auto read = [&](const Message& message) {
        return std::make_shared<const GameObject>(read_game_object(project, message.root()));
    };
    const std::optional<ImportedFile> file = project.open(instance["prototype"], "game object");
    if (!file) return read(Message(importer, instance["data"]));
    return importer.parsed(*file, [&] { return read(Message(importer, *file)); });
}

/// The positions of each instance's children.
std::vector<std::vector<std::size_t>> children_of(const std::vector<Field>& fields,
                                                  std::vector<bool>& is_child) {
    std::map<std::string, std::size_t> positions;
    for (std::size_t i = 0; i < fields.size(); ++i) positions.emplace(fields[i]["id"].text(), i);
    std::vector<std::vector<std::size_t>> children(fields.size());
    for (std::size_t i = 0; i < fields.size(); ++i) {
        for (const Field child : fields[i].all("children")) {
            const auto found = positions.find(child.text());
            if (found == positions.end() || is_child[found->second]) {
                child.expected(
                    "the id of a game object in this collection that has no other parent");
                continue;
            }
            is_child[found->second] = true;
            children[i].push_back(found->second);
        }
    }
    return children;
}

/// Makes each child's place relative to its topmost ancestor.
void place_children(Importer& importer, const std::vector<Field>& fields,
                    std::vector<Collection::Instance>& instances) {
    std::vector<bool> is_waiting(fields.size());
    const auto children = children_of(fields, is_waiting);
    std::vector<std::size_t> placed;
    for (std::size_t i = 0; i < fields.size(); ++i)
        if (!is_waiting[i]) placed.push_back(i);
    for (std::size_t next = 0; next < placed.size(); ++next) {
        const Collection::Instance& parent = instances[placed[next]];
        for (const std::size_t child : children[placed[next]]) {
            instances[child].below_root = parent.below_root * instances[child].root.matrix();
            instances[child].root = parent.root;
            is_waiting[child] = false;
            placed.push_back(child);
        }
    }
    for (std::size_t i = 0; i < fields.size(); ++i) {
        if (!is_waiting[i]) continue;
        importer.error(
            Rule::bad_value, fields[i].place(),
            fmt::format("the parents of {} lead round in a loop", quote(instances[i].id)),
            "remove one of the loop's `children`");
        return;
    }
}

Collection read_collection(const Project& project, const ImportedFile& file) {
    const Message message(project.importer(), file);
    std::vector<Field> fields = message.root().all("instances");
    for (const Field field : message.root().all("embedded_instances")) fields.push_back(field);
    Collection collection;
    for (const Field field : fields)
        collection.instances.push_back(
            {field["id"].text(), object_of(project, field), placement_in(field)});
    place_children(project.importer(), fields, collection.instances);
    for (const Field field : message.root().all("collection_instances")) {
        if (const std::optional<ImportedFile> part =
                project.open(field["collection"], "collection"))
            collection.parts.push_back(
                {field["id"].text(), *part, placement_in(field), field.place()});
    }
    return collection;
}

}  // namespace

Placement operator*(const Placement& outer, const Placement& inner) {
    const Affine3 scaling = Affine3::of({}, {}, outer.scale);
    Affine3 moved = inner.pose;
    moved.offset = scaling.direction(moved.offset);
    return {outer.pose * moved, scaling.direction(inner.scale)};
}

const Collection& collection_in(const Project& project, const ImportedFile& file) {
    return project.importer().parsed(file, [&] { return read_collection(project, file); });
}

}  // namespace shapekit::defold
