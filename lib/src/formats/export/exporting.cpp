#include "formats/export/exporting.h"

#include <algorithm>

#include "base/words.h"
#include "check/shape_view.h"

namespace shapekit {

Affine to_y_down(const Asset& asset) {
    return Affine::scaling({1, asset.y_axis == YAxis::down ? 1.0 : -1.0});
}

Piece moved_piece(const Shape& shape, const Affine& motion) {
    std::vector<double> storage;
    Piece piece = to_piece(view_of(shape, storage));
    if (piece.is_circle()) piece.center = motion(piece.center);
    for (Vec2& vertex : piece.vertices) vertex = motion(vertex);
    if (motion.determinant() < 0) std::ranges::reverse(piece.vertices);
    return piece;
}

std::string plain_number(double value) { return number_text(value == 0 ? 0.0 : value); }

std::string coordinates(std::span<const Vec2> points, std::string_view within,
                        std::string_view between) {
    std::string text;
    for (const Vec2 point : points) {
        if (!text.empty()) text += between;
        text += plain_number(point.x);
        text += within;
        text += plain_number(point.y);
    }
    return text;
}

std::string identifier(std::string_view name) {
    constexpr std::size_t longest = 60;
    std::string word;
    for (const char c : name) {
        if (word.size() == longest) break;
        if ((lower_case(c) >= 'a' && lower_case(c) <= 'z') || (c >= '0' && c <= '9')) {
            word += c;
        } else if (!word.empty() && word.back() != '_') {
            word += '_';
        }
    }
    if (word.ends_with('_')) word.pop_back();
    return word.empty() ? "body" : word;
}

std::string symbol(std::string_view name) {
    const std::string word = identifier(name);
    return word.front() <= '9' ? "n" + word : word;
}

void count_loss(Written& written, std::string_view what, std::size_t count) {
    if (count > 0) written.left_out[std::string(what)] += count;
}

void count_lost_physics(Written& written, const AssetBody& body) {
    const auto count = [&](const Material& material) {
        if (material.density || material.friction || material.restitution)
            count_loss(written, "material");
        if (material.sensor.value_or(false)) count_loss(written, "sensor flag");
    };
    if (body.type) count_loss(written, "body type");
    count(body.material);
    std::ranges::for_each(body.shape_materials, count);
}

}  // namespace shapekit
