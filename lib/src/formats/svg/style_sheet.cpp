#include "formats/svg/style_sheet.h"

#include <algorithm>

#include "base/words.h"
#include "formats/svg/scanner.h"

namespace shapekit::svg {
namespace {

std::vector<Declaration> parse_declarations(std::string_view block) {
    std::vector<Declaration> declarations;
    while (!block.empty()) {
        std::string_view rest = take_until(block, ";");
        const std::string_view property = known_property(lower_case(take_until(rest, ":")));
        if (property.empty()) continue;
        const std::string_view value = take_until(rest, "!");
        declarations.push_back({property, value, equal_ignoring_case(trimmed(rest), "important")});
    }
    return declarations;
}

}  // namespace

StyleSheet::StyleSheet(Importer& importer, std::size_t file_bytes)
    : importer_(importer), most_steps_(10'000'000 + 10 * file_bytes) {}

std::string_view StyleSheet::without_comments(std::string_view css) {
    std::string& text = texts_.emplace_back();
    for (std::size_t at = 0; at < css.size();) {
        const std::size_t start = std::min(css.find("/*", at), css.size());
        text += css.substr(at, start - at);
        at = std::min(css.find("*/", start + 2), css.size()) + 2;
    }
    return text;
}

void StyleSheet::add(std::string_view css, Place place) {
    add_rules(without_comments(css), place, false);
}

void StyleSheet::add_rules(std::string_view css, Place place, bool is_nested) {
    for (css = trimmed(css); !css.empty(); css = trimmed(css)) {
        if (css.starts_with("<!--") || css.starts_with("-->")) {
            css.remove_prefix(css.front() == '<' ? 4 : 3);
        } else if (css.starts_with('@')) {
            add_at_rule(css, place, is_nested);
        } else {
            const std::string_view selectors = take_until(css, "{");
            add_rule(selectors, take_until(css, "}"), place);
        }
    }
}

void StyleSheet::add_at_rule(std::string_view& css, Place place, bool is_nested) {
    const std::string_view before = css;
    const std::string head = lower_case(take_until(css, "{;"));
    const bool has_block = before[before.size() - css.size() - 1] == '{';
    const std::string_view block = has_block ? take_until(css, "}") : std::string_view{};
    if (!is_nested && (head == "@media screen" || head == "@media all")) {
        add_rules(block, place, true);
    } else if (head.starts_with("@import")) {
        importer_.leave_out("imported style sheet", place);
    } else if (head.find("keyframes") != std::string::npos) {
        importer_.leave_out("animation", place);
    } else if (block.find('{') != std::string_view::npos && head != "@media print") {
        importer_.leave_out("conditional style rule", place);
    }
}

void StyleSheet::add_rule(std::string_view selectors, std::string_view block, Place place) {
    if (block.find('{') != std::string_view::npos) importer_.leave_out("nested style rule", place);
    std::vector<Declaration> declarations = parse_declarations(block);
    if (declarations.empty()) return;
    blocks_.push_back(std::move(declarations));
    while (!selectors.empty()) {
        std::optional<Selector> selector = Selector::parse(take_until(selectors, ","));
        if (!selector) {
            importer_.leave_out("style selector", place, 1,
                                "select by type, class, id or attribute");
            continue;
        }
        rules_by_key_[selector->key()].push_back(rules_.size());
        rules_.push_back({*std::move(selector), &blocks_.back()});
    }
}

/// From the weakest to the strongest.
std::vector<std::size_t> StyleSheet::matching_rules(const Element& element) {
    std::vector<std::size_t> matching;
    if (rules_.empty() || steps_ > most_steps_) return matching;
    const auto try_rules = [&](const std::string& key) {
        const auto found = rules_by_key_.find(key);
        if (found == rules_by_key_.end()) return;
        for (const std::size_t index : found->second) {
            if (++steps_ > most_steps_) return;
            if (!rules_[index].selector.matches(element, steps_, most_steps_)) continue;
            matching.push_back(index);
            steps_ += rules_[index].declarations->size();
        }
    };
    try_rules("");
    try_rules(std::string(element.name));
    try_rules(std::string("#").append(element.attribute("id")));
    for (const std::string_view name : words_of(element.attribute("class")))
        try_rules(std::string(".").append(name));
    if (steps_ > most_steps_)
        importer_.error(Rule::limit, element.place,
                        "matching the style rules passes the limit on work",
                        "export the drawing with presentation attributes or inline styles");
    std::ranges::sort(matching, {}, [&](std::size_t index) {
        return std::pair{rules_[index].selector.specificity(), index};
    });
    return matching;
}

void StyleSheet::cascade(Element& element) {
    for (const pugi::xml_attribute attribute : element.node.attributes()) {
        const std::string_view value = attribute.value();
        element.bytes += value.size() + 8;
        const std::string_view property = known_property(attribute.name());
        if (!property.empty()) element.declare({property, trimmed(value)});
    }
    for (const std::size_t index : matching_rules(element)) {
        for (const Declaration& declaration : *rules_[index].declarations)
            element.declare(declaration);
    }
    std::string_view style = element.attribute("style");
    if (style.find("/*") != std::string_view::npos) style = without_comments(style);
    for (const Declaration& declaration : parse_declarations(style)) element.declare(declaration);
    for (const Declaration& declaration : element.declarations)
        element.bytes += declaration.value.size();
}

}  // namespace shapekit::svg
