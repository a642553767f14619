#include "check/allowances.h"

#include <algorithm>

#include "base/words.h"

namespace shapekit {
namespace {

constexpr std::string_view marker = "shapekit";
constexpr std::string_view blanks = " \t";

/// Whether the colon at `colon` ends "# shapekit:" or "// shapekit:".
bool ends_marker(std::string_view text, std::size_t colon) {
    if (colon <= marker.size()) return false;
    const std::size_t start = colon - marker.size();
    if (!equal_ignoring_case(text.substr(start, marker.size()), marker)) return false;
    const std::string_view before = text.substr(0, text.find_last_not_of(blanks, start - 1) + 1);
    return before.ends_with('#') || before.ends_with("//");
}

/// How much of a line comes before any comment, which a sign inside quotes does not start.
std::size_t before_comment(std::string_view line) {
    for (std::size_t at = 0; at < line.size(); ++at) {
        const char c = line[at];
        if (c == '#' || line.substr(at).starts_with("//")) return at;
        const bool starts_value =
            at == 0 || std::string_view(" \t:,[{").find(line[at - 1]) != std::string_view::npos;
        if (!starts_value || (c != '"' && c != '\'')) continue;
        const std::size_t open = at++;
        while (at < line.size() && line[at] != c) at += c == '"' && line[at] == '\\' ? 2 : 1;
        if (at >= line.size()) return open;
    }
    return line.size();
}

/// The word at `at`, after any blanks; `at` moves past it.
std::string_view take_word(std::string_view text, std::size_t& at) {
    const std::size_t begin = std::min(text.find_first_not_of(blanks, at), text.size());
    at = std::min(text.find_first_of(" \t\r\n,:;#/(", begin), text.size());
    return text.substr(begin, at - begin);
}

/// Reads "allow a, b". Any words after the list are the author's reason.
RuleSet read_list(const Source& source, std::size_t at, Findings& findings) {
    const std::string_view text = source.text();
    RuleSet allowed;
    if (!equal_ignoring_case(take_word(text, at), "allow")) return allowed;
    for (bool expected = true;;) {
        const std::string_view word = take_word(text, at);
        const RuleInfo* rule = rule_named(word);
        if (rule == nullptr) {
            if (!expected) return allowed;
            findings.push_back(source.finding(
                Rule::unknown_name, at - word.size(),
                word.empty() ? "the comment names no rule" : "unknown rule " + quote(word),
                rule_help(word)));
            return allowed;
        }
        if (rule->adjustable) {
            allowed.add(rule->rule);
        } else {
            findings.push_back(source.finding(Rule::bad_value, at - word.size(),
                                              quote(word) + " cannot be allowed",
                                              "a file that breaks it cannot be read"));
        }
        expected = text.substr(at).starts_with(',');
        if (expected) ++at;
    }
}

}  // namespace

Allowances::Allowances(const Source& source, Findings& findings) {
    const std::string_view text = source.text();
    std::size_t comment = 0;
    for (std::size_t colon = text.find(':'); colon != std::string_view::npos;
         colon = text.find(':', colon + 1)) {
        if (!ends_marker(text, colon)) continue;
        if (lines_.empty() || colon > lines_.back().end) {
            lines_.push_back({text.find_last_of("\r\n", colon) + 1,
                              std::min(text.find_first_of("\r\n", colon), text.size())});
            const Line& line = lines_.back();
            comment = line.begin + before_comment(text.substr(line.begin, line.end - line.begin));
        }
        if (colon > comment) lines_.back().allowed.add(read_list(source, colon + 1, findings));
    }
}

RuleSet Allowances::at(Extent extent) const {
    RuleSet allowed;
    auto line = std::ranges::lower_bound(lines_, std::size_t{extent.begin}, {}, &Line::end);
    for (; line != lines_.end() && line->begin < extent.end; ++line) allowed.add(line->allowed);
    return allowed;
}

Severity severity_of(Rule rule, const CheckOptions& options) {
    const auto set = options.severities.find(rule);
    const bool changed = set != options.severities.end() && info(rule).adjustable;
    if (changed) return set->second;
    const bool has_length =
        (rule == Rule::gap && options.gap) || (rule == Rule::lip && options.lip);
    return has_length ? Severity::warning : info(rule).severity;
}

void turn_on_project_rules(CheckOptions& options) {
    for (const Rule rule : {Rule::detached_shape, Rule::scaled_body, Rule::far_from_origin})
        options.severities.try_emplace(rule, Severity::warning);
}

void drop_silenced(Findings& findings, const CheckOptions& options) {
    const auto set = options.severities.find(Rule::unsupported);
    if (set == options.severities.end() || set->second != Severity::off) return;
    std::erase_if(findings, [](const Finding& finding) {
        return finding.rule == Rule::unsupported && finding.severity == Severity::warning;
    });
}

const RuleInfo* rule_named(std::string_view name) {
    const auto rule = std::ranges::find(rules(), lower_case(name), &RuleInfo::name);
    return rule == rules().end() ? nullptr : &*rule;
}

std::string rule_help(std::string_view word) {
    std::vector<std::string_view> names;
    for (const RuleInfo& rule : rules()) names.push_back(rule.name);
    const std::string help = suggestion(word, names);
    return help.empty() ? "'shapekit explain' lists the rules" : help;
}

}  // namespace shapekit
