#include "scene/reading.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "base/findings.h"
#include "check/examine.h"

namespace shapekit {
namespace {

/// `what` is "body" or "joint", and `many` its plural.
std::optional<std::uint32_t> find_one(SceneReading& reading, const BodyNames& names, bool in_doubt,
                                      Node name, std::string_view what, std::string_view many) {
    if (!reading.reader.text(name)) return std::nullopt;
    const std::optional<std::uint32_t> id = names.find(name.text());
    if (id || in_doubt) return id;
    if (names.has_copies(name.text())) {
        reading.reader.report(Rule::unknown_name, name,
                              fmt::format("the {} named {} are numbered", many, quote(name.text())),
                              fmt::format("name one, such as \"{}#0\"", name.text().substr(0, 64)));
    } else {
        reading.unknown_name(name, what, names.written());
    }
    return std::nullopt;
}

}  // namespace

SceneReading::SceneReading(const Document& document, References& files, ScenePurpose why)
    : index(std::make_shared<SceneIndex>(SceneIndex{Source(document.file(), document.source())})),
      reader(document),
      root(document.root()),
      references(files),
      purpose(why) {
    if (purpose != ScenePurpose::validate) return;
    allowances_ = Allowances(source_, own_);
}

SceneReading::SceneReading(const Document& excerpt, References& files, const SceneReading& whole,
                           const SceneData& made)
    : earlier(&whole),
      index(whole.index),
      reader(excerpt),
      root(excerpt.root()),
      references(files),
      purpose(ScenePurpose::run),
      scene{.settings = {.terrain = made.settings.terrain},
            .groups = Patched<BodyGroup>::over(made.groups),
            .memo = made.memo},
      levels(whole.levels),
      level_bodies(whole.level_bodies),
      level_groups(whole.level_groups),
      shape_count(whole.shape_count),
      body_nodes(Patched<Node>::over(whole.body_nodes)) {}

void SceneReading::add_foreign(const void* source, const Findings& findings) {
    if (!findings.empty() && reported_.insert(source).second) append(foreign_, findings);
}

Findings SceneReading::take_findings() {
    // One file may be loaded for several bodies or at several scales, with the same faults.
    const auto identity = [](const Finding& finding) {
        const Location& place = finding.location;
        return std::tie(place.file, place.line, place.column, finding.message);
    };
    const auto settle = [&](Findings& findings) {
        std::ranges::stable_sort(findings, {}, identity);
        findings.erase(std::ranges::unique(findings, {}, identity).begin(), findings.end());
    };
    Findings findings = reader.take_findings();
    for (Finding& finding : findings) {
        const auto known =
            subjects_.find({finding.location.line, finding.location.column, finding.rule});
        if (known != subjects_.end()) finding.subject = known->second;
    }
    if (!own_.empty()) {
        append(findings, std::move(own_));
        settle(findings);
    }
    settle(foreign_);
    append(findings, std::move(foreign_));
    drop_silenced(findings, references.check());
    return findings;
}

void SceneReading::unknown_name(Node name, std::string_view what, Words names) {
    reader.report(Rule::unknown_name, name,
                  fmt::format("the scene has no {} named {}", what, quote(name.text())),
                  reader.suggestion(name.text(), names));
}

std::optional<BodyId> SceneReading::find_body(Node name) {
    return find_one(*this, bodies, bodies_in_doubt, name, "body", "bodies");
}

std::optional<JointId> SceneReading::find_joint(Node name) {
    return find_one(*this, joints, joints_in_doubt, name, "joint", "joints");
}

const References::File* SceneReading::file(Node path) {
    if (!path.is_scalar() || path.text().empty() || path.text().find('\0') != std::string::npos) {
        reader.expected(path, "the path of a file");
        return nullptr;
    }
    const References::File& found = references.file(path.text());
    if (found.bytes) return &found;
    const Error& error = found.bytes.error();
    if (error.findings.empty()) {
        reader.report(Rule::missing_file, path, error.message, "paths are relative to the scene");
    }
    add_foreign(&found, error.findings);
    return nullptr;
}

void SceneReading::advise(Rule rule, Node node, std::string message, std::string help) {
    const Severity severity = severity_of(rule, references.check());
    if (purpose != ScenePurpose::validate || severity == Severity::off) return;
    if (allowances_.at({node.offset(), node.offset() + 1}).has(rule)) return;
    reader.report({rule, node.offset(), std::move(message), std::move(help), severity});
    ++advice_count_;
}

void SceneReading::advise(Fault fault, Node node, Vec2 point) {
    if (allowances_.at({node.offset(), node.offset() + 1}).has(fault.rule)) return;
    Finding& finding = own_.emplace_back(source_.finding(
        fault.rule, node.offset(), std::move(fault.message), std::move(fault.help)));
    finding.severity = severity_of(fault.rule, references.check());
    finding.point = point;
    finding.subject = std::move(fault.subject);
}

void SceneReading::note_subject(std::uint32_t offset, const Finding& finding) {
    if (purpose != ScenePurpose::validate || finding.subject.empty()) return;
    const Location place = source_.locate(offset);
    subjects_[{place.line, place.column, finding.rule}] = finding.subject;
}

std::optional<double> SceneReading::angle(Node node) {
    const std::optional<double> value = reader.coordinate(node);
    if (const auto fault = degrees_fault(value.value_or(0)))
        advise(fault->rule, node, fault->message, fault->help);
    return value;
}

void SceneReading::no_effect(Node value, std::string_view when, std::string help) {
    if (!value) return;
    reader.report({Rule::bad_value, value.offset(),
                   fmt::format("{} has no effect {}", quote(value.name()), when), std::move(help),
                   Severity::warning});
}

void SceneReading::for_map_view(Node map, Words keys) {
    if (view_in_doubt || scene.settings.view == View::map) return;
    for (const std::string_view key : keys) {
        if (!map[key]) continue;
        no_effect(map[key], "in the side view", "remove it, or give the scene `view: map`");
    }
}

void SceneReading::one_of(Node map, std::string_view first, std::string_view second) {
    const Node one = map[first];
    const Node other = one ? map[second] : Node{};
    if (!other) return;
    reader.report(Rule::bad_value, one.offset() > other.offset() ? one : other,
                  fmt::format("both {} and {} are given", quote(first), quote(second)),
                  "keep one of them");
}

Location SceneReading::locate(Node node) const {
    const bool is_override = node.offset() > source_.text().size();
    return is_override ? Location{source_.name()} : source_.locate(node.offset());
}

std::uint64_t SceneReading::steps_in(double seconds) const {
    constexpr double never = 0x1p62;
    return static_cast<std::uint64_t>(std::min(std::round(seconds * scene.settings.rate), never));
}

}  // namespace shapekit
