#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "base/limits.h"
#include "base/words.h"
#include "scene/keys.h"
#include "scene/reading.h"

namespace shapekit {
namespace {

constexpr double pi = std::numbers::pi;
constexpr auto most_particles = static_cast<double>(limits::particles);

void report_too_many_particles(DocumentReader& reader, Node node) {
    reader.report(Rule::limit, node, "the scene passes the limit of 10 million particles");
}

void read_name(SceneReading& reading, Node node, EmitterSettings& emitter) {
    DocumentReader& reader = reading.reader;
    const Node name = reader.required(node, "name");
    if (name.text().empty()) {
        reader.expected(name, "a name");
        reading.emitters.in_doubt = true;
        return;
    }
    emitter.name = name.text();
    const BodyId id = first_emitter_id + static_cast<BodyId>(reading.scene.emitters.size());
    if (!reading.emitters.add(name.text(), id)) {
        reader.report(Rule::duplicate_key, name,
                      fmt::format("another emitter is already named {}", quote(name.text())));
    } else if (reading.bodies.has_copies(name.text())) {
        reader.report(Rule::duplicate_key, name,
                      fmt::format("its particles would be named as bodies are, such as {}",
                                  quote(emitter.name + "#0")),
                      "rename the emitter");
    }
}

void read_start(SceneReading& reading, Node node, EmitterSettings& emitter) {
    DocumentReader& reader = reading.reader;
    reading.one_of(node, "from", "region");
    reading.one_of(node, node["from"] ? "from" : "region", "position");
    emitter.from = reading.find_body(node["from"]);
    emitter.region = read_region(reader, node["region"]);
    emitter.position = reader.vector(node["position"]).value_or(Vec2{});
    emitter.angle = reading.angle(node["angle"]);
    emitter.spread = reader.number(node["spread"], zero_or_more);
    // People round 2 pi up as often as down.
    if (emitter.spread) emitter.spread = std::min(*emitter.spread, 2 * pi);
    emitter.speed = reader.coordinate(node["speed"], zero_or_more).value_or(0);
    const std::size_t before = reader.count();
    emitter.elevation = reader.coordinate(node["elevation"]);
    emitter.pitch = reader.number(node["pitch"], {-pi / 2, pi / 2}).value_or(0);
    if (reader.count() == before) reading.for_map_view(node, words("elevation", "pitch"));
    if (reading.scene.settings.view == View::map) {
        reading.one_of(node, "from", "elevation");
    } else {
        emitter.elevation.reset();
        emitter.pitch = 0;
    }
}

void read_numbers(SceneReading& reading, Node node, SceneEmitter& emitter) {
    DocumentReader& reader = reading.reader;
    const Node count = node["count"];
    const double asked = number_in(count).value_or(0);
    if (std::isfinite(asked) && asked > most_particles) {
        report_too_many_particles(reader, count);
    } else {
        emitter.settings.count = static_cast<std::size_t>(reader.integer(count, 0).value_or(1));
    }
    emitter.settings.per_second = reader.number(node["per_second"], zero_or_more).value_or(0);
    if (emitter.settings.per_second / reading.scene.settings.rate > most_particles) {
        report_too_many_particles(reader, node["per_second"]);
    }
    emitter.fires_at_start = count || !node["per_second"];
}

void read_particle(SceneReading& reading, Node node, EmitterSettings& emitter) {
    constexpr auto reactions = words("bounce", "stick", "vanish");
    DocumentReader& reader = reading.reader;
    emitter.radius = reader.coordinate(node["radius"], least_length).value_or(emitter.radius);
    emitter.mass = reader.number(node["mass"], {1e-30, 1e30}).value_or(emitter.mass);
    emitter.lifetime = reader.number(node["lifetime"], above_zero);
    emitter.reaction =
        reader.choice<Reaction>(node["reaction"], reactions).value_or(Reaction::bounce);
    emitter.restitution =
        reader.number(node["restitution"], zero_to_one).value_or(emitter.restitution);
    emitter.gravity_scale = reader.coordinate(node["gravity_scale"]).value_or(1);
    emitter.filter = read_filter(reading, node);
}

}  // namespace

std::optional<Bounds> read_region(DocumentReader& reader, Node region) {
    if (!reader.tuple(region, 4, "[least x, least y, greatest x, greatest y]")) return std::nullopt;
    const std::size_t before = reader.count();
    const auto part = [&](std::size_t i) { return reader.coordinate(region.item(i)).value_or(0); };
    const Bounds bounds{{part(0), part(1)}, {part(2), part(3)}};
    if (reader.count() > before) return std::nullopt;
    if (bounds.min.x <= bounds.max.x && bounds.min.y <= bounds.max.y) return bounds;
    reader.report(Rule::bad_value, region, "the region ends before it starts",
                  "write [least x, least y, greatest x, greatest y]");
    return std::nullopt;
}

void read_emitters(SceneReading& reading) {
    DocumentReader& reader = reading.reader;
    const Node emitters = reading.root["emitters"];
    const bool is_list = reader.list(emitters);
    reading.emitters.in_doubt =
        (emitters && !is_list) || reader.is_in_doubt(reading.root, "emitters");
    for (std::size_t i = 0; is_list && i < emitters.size(); ++i) {
        const Node node = emitters.item(i);
        SceneEmitter emitter;
        reader.map(node, scene_keys::emitter);
        read_name(reading, node, emitter.settings);
        read_start(reading, node, emitter.settings);
        read_numbers(reading, node, emitter);
        read_particle(reading, node, emitter.settings);
        reading.scene.emitters.push_back(std::move(emitter));
    }
}

void check_first_particles(SceneReading& reading) {
    std::size_t total = 0;
    for (std::size_t i = 0; i < reading.scene.emitters.size(); ++i) {
        const SceneEmitter& emitter = reading.scene.emitters[i];
        total += emitter.fires_at_start ? emitter.settings.count : 0;
        if (total <= limits::particles) continue;
        report_too_many_particles(reading.reader, reading.root["emitters"].item(i));
        return;
    }
}

}  // namespace shapekit
