#include "formats/svg/style_sheet.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/words.h"
#include "formats/svg/declarations.h"
#include "formats/svg/scanner.h"

namespace shapekit::svg {
namespace {

std::vector<Declaration> parse_declarations(std::string_view block) {
    std::vector<Declaration> declarations;
    while (!block.empty()) {
        std::string_view rest = take_until(block, ";");
        const std::string name = lower_case(take_until(rest, ":"));
        const std::optional<Declaration> declaration =
            declaration_of(name, take_until(rest, "!"), Written::in_css);
        if (!declaration) continue;
        declarations.push_back(*declaration);
        declarations.back().is_important = equal_ignoring_case(trimmed(rest), "important");
    }
    return declarations;
}

}  // namespace

void report_unread(Importer& importer, std::string_view property, Place place) {
    importer.leave_out(fmt::format("declaration of `{}` that could not be understood", property),
                       place, 1, "it may move or hide a shape; export the drawing as plain SVG");
}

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

void StyleSheet::add(std::string_view css, std::string_view media, Place place) {
    if (media.empty() || holds_on_screen(media, place))
        add_rules(without_comments(css), place, false);
}

bool StyleSheet::holds_on_screen(std::string_view media, Place place) {
    bool is_conditional = false;
    while (!media.empty()) {
        const std::string medium = lower_case(take_until(media, ","));
        if (medium == "screen" || medium == "all") return true;
        is_conditional = is_conditional || medium != "print";
    }
    if (is_conditional) importer_.leave_out("conditional style rule", place);
    return false;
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
    if (!is_nested && head.starts_with("@media")) {
        if (holds_on_screen(std::string_view(head).substr(6), place)) add_rules(block, place, true);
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

void StyleSheet::declare(Element& element, const Declaration& declaration) {
    const bool takes_from_parent =
        equal_ignoring_case(declaration.value, "inherit") && !is_inherited(declaration.property);
    if (declaration.grasp != Grasp::read || takes_from_parent)
        report_unread(importer_, declaration.property, element.place);
    element.declare(declaration);
}

void StyleSheet::cascade(Element& element) {
    for (const pugi::xml_attribute attribute : element.node.attributes()) {
        const std::string_view value = attribute.value();
        element.bytes += value.size() + 8;
        if (const auto given =
                declaration_of(attribute.name(), trimmed(value), Written::as_attribute))
            declare(element, *given);
    }
    for (const std::size_t index : matching_rules(element)) {
        for (const Declaration& declaration : *rules_[index].declarations)
            declare(element, declaration);
        if (rules_[index].selector.has_combinator()) element.is_styled_by_place = true;
    }
    std::string_view style = element.attribute("style");
    if (style.find("/*") != std::string_view::npos) style = without_comments(style);
    for (const Declaration& declaration : parse_declarations(style)) declare(element, declaration);
    for (const Declaration& declaration : element.declarations)
        element.bytes += declaration.value.size();
}

}  // namespace shapekit::svg
