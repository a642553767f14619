#pragma once

#include <deque>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "formats/godot/physics.h"
#include "formats/godot/tile_map.h"

// The nodes of a scene with its instances in place. All instances of a scene share its nodes, and a
// node is copied only where one changes it, so the tree costs no more than the files that it is in.

namespace shapekit::godot {

enum class Role : std::uint8_t { none, body, collider, tile_map, joint, marker, animator };

struct Node;

struct Children {
    std::vector<Node*> nodes;
    std::map<std::string_view, std::size_t> by_name;
};

struct Node {
    std::string_view name;
    std::string_view type;  ///< Empty if the scene that declares it is not known.
    Role role = Role::none;
    BodyClass body = BodyClass::none;
    Place place;  ///< Where it is declared.
    bool is_godot_3 = false;
    bool is_instance = false;
    bool is_missing = false;  ///< Whether it is only named, as a part of an instance.
    const Definition* definition = nullptr;
    std::size_t changes = 0;             ///< How many sections without a type are in that.
    std::shared_ptr<Children> children;  ///< Never null.
    const Children* siblings = nullptr;  ///< The list that it was made for, and may be changed in.
    std::vector<TileLayer> tile_layers;

    // Of it and all below it. `amount.nodes` is 0 unless one of them has a role.
    Amount amount;
    std::map<std::uint32_t, FileSurvey::Instance> scene_tiles;  ///< By file.
};

class SceneTrees {
public:
    explicit SceneTrees(Resources& resources)
        : resources_(resources), importer_(resources.importer()), tile_maps_(resources) {}

    /// The root of the main scene. Null if it has no nodes, or is reported to be at fault.
    const Node* load(const TextFile& scene);

    /// That of a scene which `load` came upon, or null.
    const Node* root_of(const TextFile& scene) const;

private:
    FileSurvey survey(const ImportedFile& file);
    void build(const TextFile& scene);
    Node& declare(const Section& section, bool is_godot_3);
    static Node& add_child(Node& parent, Node& child);
    Node* child_to_change(Node& parent, std::string_view name);
    Node* parent_of(Node& root, const Section& section, bool& is_borrowed);
    void add_section(Node& root, const Section& section, bool is_godot_3);
    void sum_up(Node& node);
    std::string_view keep(std::string_view text);

    Resources& resources_;
    Importer& importer_;
    TileMaps tile_maps_;
    std::deque<Node> nodes_;
    std::deque<Definition> definitions_;
    std::set<std::string, std::less<>> words_;
    std::map<const Section*, const TextFile*> instanced_;
    std::map<const TextFile*, const Node*> roots_;
};

}  // namespace shapekit::godot
