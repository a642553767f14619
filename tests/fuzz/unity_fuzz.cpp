// Unity's scenes, prefabs, settings and `.meta` files.

#include "formats/png.h"
#include "fuzz/checks.h"
#include "support/folder.h"

namespace shapekit::fuzz {
namespace {

/// Holds the only files that a guid can lead to. The guid "self" is that of the input.
struct UnityFolder {
    UnityFolder() {
        folder.write("ProjectSettings/ProjectVersion.txt", "");
        add("input.prefab", "self", "");
        add("crate.prefab", "crate",
            "--- !u!1 &1\nGameObject: {m_Name: crate}\n"
            "--- !u!4 &2\nTransform: {m_GameObject: {fileID: 1}}\n"
            "--- !u!60 &3\nPolygonCollider2D:\n  m_GameObject: {fileID: 1}\n"
            "  m_Points: {m_Paths: [[{x: 0, y: 0}, {x: 1, y: 0}, {x: 0, y: 1}]]}\n");
        add("ice.physicsMaterial2D", "ice", "--- !u!62 &1\nPhysicsMaterial2D: {friction: 0}\n");
        add("hero.fbx", "model", "");
        ColorImage image{4, 4, std::vector<std::uint8_t>(64, 255)};
        image.pixels[3] = 0;
        add("tiles.png", "tiles\nTextureImporter: {spriteMode: 1}", *encode_color_png(image));
    }

    void add(const std::string& name, const std::string& guid, std::string_view bytes) const {
        folder.write("Assets/" + name, bytes);
        folder.write("Assets/" + name + ".meta", "fileFormatVersion: 2\nguid: " + guid + "\n");
    }

    test::TempFolder folder;
};

}  // namespace

void try_input(std::string_view input) {
    static const UnityFolder files;
    const std::string path = files.folder.path("Assets/input.prefab");
    try_import(input, path, "unity");
    if (input.find("Settings:") == std::string_view::npos) return;
    static const UnityFolder other;
    for (const std::string name : {"Physics2DSettings", "TimeManager", "TagManager"})
        other.folder.write("ProjectSettings/" + name + ".asset", input);
    try_import("--- !u!1001 &1\nPrefabInstance: {m_SourcePrefab: {fileID: 1, guid: crate}}",
               other.folder.path("Assets/input.prefab"), "unity");
}

}  // namespace shapekit::fuzz
