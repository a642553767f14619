#include <array>
#include <bit>

#include "base/hash.h"
#include "formats/native/binary.h"

namespace shapekit {
namespace {

class Writer {
public:
    std::string bytes;

    void put(std::uint64_t value, std::size_t size) {
        bytes.append(little_endian(value).data(), size);
    }
    void put(double value) { put(std::bit_cast<std::uint64_t>(value), 8); }
    void set(std::size_t at, std::uint64_t value) {
        bytes.replace(at, 8, little_endian(value).data(), 8);
    }
    void pad() { bytes.resize(shapeb::padded(bytes.size())); }

    void put(const Material& material) {
        const auto bit = [](bool set, std::uint64_t value) { return set ? value : 0; };
        put(bit(material.density.has_value(), shapeb::has_density) |
                bit(material.friction.has_value(), shapeb::has_friction) |
                bit(material.restitution.has_value(), shapeb::has_restitution) |
                bit(material.sensor.has_value(), shapeb::has_sensor) |
                bit(material.sensor == true, shapeb::is_sensor) |
                bit(material.one_way.has_value(), shapeb::has_one_way) |
                bit(material.surface_velocity.has_value(), shapeb::has_surface_velocity),
            8);
        for (const auto& value : {material.density, material.friction, material.restitution}) {
            if (value) put(*value);
        }
        for (const auto& vector : {material.one_way, material.surface_velocity}) {
            if (!vector) continue;
            put(vector->x);
            put(vector->y);
        }
    }

    void put(const AssetBody& body) {
        put(body.name.size(), 4);
        bytes += body.name;
        pad();
        put(body.shapes.size(), 4);
        put(body.type ? static_cast<unsigned>(*body.type) + 1 : 0, 2);
        put(body.shape_materials.empty() ? 0 : 1, 2);
        for (const double value : {body.pose.position.x, body.pose.position.y, body.pose.angle})
            put(value);
        put(body.material);
        for (const Material& material : body.shape_materials) put(material);
        for (const Shape& shape : body.shapes) {
            const auto* polygon = std::get_if<Polygon>(&shape);
            const std::size_t count = polygon == nullptr ? 0 : polygon->vertices.size();
            put(count << shapeb::kind_bits | shape.index(), 4);
        }
        pad();
        for (const Shape& shape : body.shapes) {
            for (const double number : view_of(shape, numbers_).numbers) put(number);
        }
    }

private:
    static std::array<char, 8> little_endian(std::uint64_t value) {
        std::array<char, 8> parts{};
        for (std::size_t i = 0; i < parts.size(); ++i) parts[i] = static_cast<char>(value >> 8 * i);
        return parts;
    }

    std::vector<double> numbers_;
};

}  // namespace

Result<Written> write_binary(const Asset& asset) {
    Writer writer;
    writer.bytes = shapeb::magic;
    writer.put(static_cast<unsigned>(asset.version), 4);
    writer.put(static_cast<unsigned>(asset.y_axis), 2);
    writer.put(static_cast<unsigned>(asset.max_vertices), 2);
    const std::size_t size_at = writer.bytes.size();
    writer.put(0, 8);
    writer.put(asset.bodies.size(), 8);
    writer.bytes.resize(shapeb::header_bytes + 8 * asset.bodies.size());
    for (std::size_t i = 0; i < asset.bodies.size(); ++i) {
        writer.set(shapeb::header_bytes + 8 * i, writer.bytes.size());
        writer.put(asset.bodies[i]);
    }
    writer.set(size_at, writer.bytes.size() + shapeb::checksum_bytes);
    writer.put(hash_bytes(std::as_bytes(std::span(writer.bytes))), shapeb::checksum_bytes);
    return Written{std::move(writer.bytes)};
}

}  // namespace shapekit
