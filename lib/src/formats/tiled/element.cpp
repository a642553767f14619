#include "formats/tiled/element.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/words.h"

namespace shapekit::tiled {
namespace {

/// Those that Tiled leaves out where they do not apply, and that other writers make null.
constexpr auto optional_numbers =
    words("gid", "offsetx", "offsety", "parallaxx", "parallaxy", "hexsidelength", "skewx", "skewy",
          "imagewidth", "imageheight");

}  // namespace

File::File(Importer& importer, const ImportedFile& file) : importer_(importer) {
    const std::string_view text = file.text;
    if (text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size())).starts_with('<')) {
        xml_.emplace(importer, file);
    } else {
        json_.emplace(importer, file).finish();
    }
}

TiledElement File::root() const {
    if (xml_) return {*this, xml_->root()};
    return json_ ? TiledElement(*this, json_->root()) : TiledElement();
}

Place TiledElement::place() const {
    if (file_ == nullptr) return {};
    if (file_->xml_) return file_->xml_->place(xml_);
    return file_->json_ ? file_->json_->place(json_) : Place{};
}

std::string_view TiledElement::kind() const { return is_xml() ? xml_.name() : text("type"); }

bool TiledElement::has(const char* field) const {
    if (is_xml()) return !text(field).empty();
    return json_[field] && !json_[field].is_null();
}

bool TiledElement::is_null(const char* field) const {
    return json_[field] && json_[field].is_null() &&
           std::ranges::find(optional_numbers, field) == optional_numbers.end();
}

std::string_view TiledElement::text(const char* field) const {
    if (is_xml()) return xml_.attribute(field).value();
    return json_[field].is_scalar() ? json_[field].text() : std::string_view();
}

std::optional<double> TiledElement::number(const char* field) const {
    if (!has(field) && !is_null(field)) return {};
    const std::optional<double> value = parse_number(text(field));
    if (value && std::abs(*value) <= limits::coordinate) return value;
    if (value && std::isfinite(*value))
        error(Rule::limit, fmt::format("`{}` is {}, past the limit of 1e9", field, *value));
    else
        refuse(field, "a number");
    return {};
}

std::optional<std::int64_t> TiledElement::integer(const char* field, std::int64_t min,
                                                  std::int64_t max) const {
    if (!has(field) && !is_null(field)) return {};
    const std::optional<std::int64_t> value = parse_integer(text(field));
    if (value && *value >= min && *value <= max) return value;
    refuse(field, fmt::format("a whole number from {} to {}", min, max));
    return {};
}

Vec2 TiledElement::pair(const char* x, const char* y) const {
    return {number(x).value_or(0), number(y).value_or(0)};
}

TiledElement TiledElement::child(const char* name) const {
    if (is_xml()) return {*file_, xml_.child(name)};
    const Node value = json_[name];
    const bool is_unset = value.is_scalar() && (value.text().empty() || value.text() == "false");
    return has(name) && !is_unset ? at(value) : TiledElement();
}

std::vector<TiledElement> TiledElement::children(const char* tag, const char* key) const {
    std::vector<TiledElement> all;
    if (is_xml()) {
        for (const pugi::xml_node node : xml_.children()) {
            if (node.type() != pugi::node_element) continue;
            if (tag == nullptr || std::string_view(tag) == node.name())
                all.emplace_back(*file_, node);
        }
        return all;
    }
    const Node list = json_[key];
    if (has(key) && list.is_scalar()) refuse(key, "a list");
    for (std::size_t i = 0; i < list.size(); ++i) {
        const TiledElement item = at(list.item(i));
        if (item.json_.is_map())
            all.push_back(item);
        else
            item.error(Rule::bad_value, fmt::format("each item of `{}` must be an object", key));
    }
    return all;
}

void TiledElement::error(Rule rule, std::string message, std::string help) const {
    file_->importer_.error(rule, place(), std::move(message), std::move(help));
}

void TiledElement::warn(Rule rule, std::string message) const {
    file_->importer_.warn(rule, place(), std::move(message));
}

void TiledElement::refuse(const char* field, std::string_view what) const {
    std::string seen = text(field).empty() ? "" : fmt::format("is {}, but ", quote(text(field)));
    if (is_null(field)) seen = "is null, but ";
    (json_[field] ? at(json_[field]) : *this)
        .error(Rule::bad_value, fmt::format("`{}` {}must be {}", field, seen, what));
}

}  // namespace shapekit::tiled
