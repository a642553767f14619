#include "formats/ldtk/project.h"

namespace shapekit::ldtk {
namespace {

LayerDefinition layer_definition(const Record& layer) {
    std::map<std::int64_t, std::string_view> groups;
    for (const Record& group : layer.children("intGridValuesGroups"))
        groups[group.id("uid")] = group.text("identifier");
    LayerDefinition definition{
        .tile_pivot = layer.pair("tilePivotX", "tilePivotY"),
        .has_parallax = layer.pair("parallaxFactorX", "parallaxFactorY") != Vec2{}};
    std::int64_t position = 0;  // Before LDtk 0.8, that was the value.
    for (const Record& value : layer.children("intGridValues")) {
        ++position;
        definition.values[value["value"] ? value.id("value") : position] = {
            value.text("identifier"), groups[value.id("groupUid")]};
    }
    return definition;
}

TilesetDefinition tileset_definition(const Record& tileset, std::vector<std::string_view>& tags) {
    TilesetDefinition definition{.tile_size = tileset.number("tileGridSize")};
    for (const Record& tag : tileset.children("enumTags")) {
        tags.push_back(tag.text("enumValueId"));
        const Node tiles = tag["tileIds"];
        for (std::size_t i = 0; i < tiles.size(); ++i)
            if (const auto tile = tag.reader().integer(tiles.item(i), 0))
                definition.tags[*tile].push_back(tags.back());
    }
    for (const Record& data : tileset.children("customData"))
        definition.tiles_with_data.insert(data.id("tileId"));
    return definition;
}

}  // namespace

Node Record::operator[](std::string_view key) const {
    const Node value = node_[key];
    return value.is_null() ? Node() : value;
}

Node Record::required(std::string_view key) const { return reader().required(node_, key); }

double Record::number(std::string_view key) const {
    return reader().coordinate((*this)[key]).value_or(0);
}

std::int64_t Record::id(std::string_view key) const {
    return reader().integer((*this)[key], INT32_MIN, INT32_MAX).value_or(-1);
}

std::vector<Record> Record::children(std::string_view key) const {
    std::vector<Record> all;
    for (const Node node : file_->maps(node_[key])) all.emplace_back(*file_, node);
    return all;
}

void read_definitions(const Record& root, Project& project) {
    if (const double size = root.number("defaultGridSize"); size >= 1) project.grid_size = size;
    const Record definitions = root.child("defs");
    for (const Record& layer : definitions.children("layers"))
        project.layers[layer.id("uid")] = layer_definition(layer);
    for (const Record& tileset : definitions.children("tilesets"))
        project.tilesets[tileset.id("uid")] = tileset_definition(tileset, project.tile_tags);
    for (const Record& entity : definitions.children("entities")) {
        project.entities[entity.id("uid")] = {entity.pair("width", "height"),
                                              entity.pair("pivotX", "pivotY")};
        project.entity_classes.push_back(entity.text("identifier"));
        const Node tags = entity["tags"];
        for (std::size_t i = 0; i < tags.size(); ++i)
            project.entity_classes.push_back(tags.item(i).text());
    }
}

}  // namespace shapekit::ldtk
