#include "formats/reading.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/digest.h"
#include "base/findings.h"
#include "check/box2d_limits.h"
#include "formats/materials.h"
#include "formats/review.h"

namespace shapekit {
namespace {

bool stops_loading(Rule rule) {
    return info(rule).severity == Severity::error && rule != Rule::engine_limit;
}

/// The body's name and the shape's numbers. Neither its place in the body nor its spelling counts.
std::string subject_of(std::string_view body, const Shape& shape) {
    std::vector<double> storage;
    std::string text(body);
    for (const double number : view_of(shape, storage).numbers)
        text += fmt::format(" {}", number + 0.0);
    return fmt::format("{:x}", Digest().add(text).value());
}

const ShapeSource* source_of(const Provenance* provenance, std::size_t shape) {
    if (provenance == nullptr || shape >= provenance->shapes.size()) return nullptr;
    return &provenance->shapes[shape];
}

std::optional<Place> place_in(const ShapeSource* source) {
    return source != nullptr ? std::optional(source->place) : std::nullopt;
}

/// The cell of a tile map that a shape is in, or else its body.
std::string owner_label(const Provenance* provenance, std::string_view body) {
    if (provenance != nullptr && provenance->cell) return cell_label(*provenance->cell);
    return "body " + quote(body);
}

}  // namespace

Reading::Reading(const ReadRequest& request)
    : request_(request), file_(request.content, request.name), source_(request.name, {}) {
    if (!is_loading()) standard_.target = request.options.target;
    standard_.target_scale = request.options.target_scale;
    record(std::nullopt, std::nullopt);
    if (request.review_scale && (seeks_snags(request.options) || seeks_far_bodies(request.options)))
        review_ = std::make_unique<Review>(request.options, *request.review_scale);
}

Reading::~Reading() = default;

std::optional<std::string_view> Reading::decode() {
    const Result<std::string_view>& text = file_.text();
    if (!text) {
        append(findings, text.error().findings);
        return std::nullopt;
    }
    use_text(*text);
    return *text;
}

void Reading::use_text(std::string_view text) {
    source_ = Source(request_.name, text);
    allowances_ = Allowances(source_, findings);
}

void Reading::record(std::optional<YAxis> y_axis, std::optional<int> max_vertices) {
    const CheckOptions& options = request_.options;
    asset.y_axis = y_axis.value_or(options.y_axis.value_or(YAxis::up));
    asset.max_vertices = options.max_vertices.value_or(max_vertices.value_or(default_max_vertices));
    standard_.y_axis = asset.y_axis;
    standard_.y_axis_recorded = y_axis.has_value();
    standard_.max_vertices = static_cast<std::size_t>(asset.max_vertices);
}

bool Reading::wants(std::string_view body) {
    constexpr std::size_t most_to_offer = 10'000;
    if (request_.body.empty() || body == request_.body) return true;
    if (skipped_.size() < most_to_offer) skipped_.emplace_back(body);
    return false;
}

void Reading::add_body(AssetBody body, std::span<Survey> runs, Extent extent, bool incomplete,
                       const Provenance* provenance) {
    std::vector<Flagged> flagged;
    std::size_t count = 0;
    for (const Survey& run : runs) {
        run.flag(count, flagged);
        count += run.size();
    }
    if (!is_loading()) flag_copies(runs, flagged);
    if (review_ && is_valid(body.pose))
        review_->add(body, {bodies_, 0, extent}, runs, flagged, provenance);
    for (Flagged& shape : flagged) judge(body.name, std::move(shape), provenance);
    if (count == 0 && !incomplete) {
        report(finding_at(extent, {Rule::empty, fmt::format("{} has no shapes", quote(body.name)),
                                   "add a circle, a box or a poly"}),
               extent);
    }

    ++bodies_;
    if (request_.keep == Keep::nothing) return;
    if (is_loading()) pieces.emplace_back();
    if (!runs.empty()) {
        for (Survey& run : runs.subspan(1)) runs.front().take_kept(run, count);
        body.shapes = std::move(runs.front().shapes());
        if (is_loading()) pieces.back() = std::move(runs.front().pieces());
    }
    asset.bodies.push_back(std::move(body));
}

void Reading::flag_copies(std::span<const Survey> runs, std::vector<Flagged>& flagged) const {
    const std::vector<Copy> copies = find_copies(runs);
    if (copies.empty()) return;
    std::vector<std::size_t> starts{0};
    for (const Survey& run : runs) starts.push_back(starts.back() + run.size());
    const auto find = [&](std::size_t shape) {
        const auto start = std::ranges::upper_bound(starts, shape) - 1;
        return std::pair{&runs[static_cast<std::size_t>(start - starts.begin())], shape - *start};
    };
    const auto extent_of = [&](std::size_t shape) {
        const auto [run, index] = find(shape);
        return run->extent(index);
    };

    const auto examined = static_cast<std::ptrdiff_t>(flagged.size());
    for (const Copy& copy : copies) {
        const Extent original = extent_of(copy.original);
        Fault fault{Rule::duplicate_shape,
                    original.end == 0 ? fmt::format("it is the same as shape {}", copy.original)
                                      : fmt::format("the same shape is on line {}",
                                                    source_.locate(original.begin).line),
                    "--fix drops the copy", true};
        const auto [run, index] = find(copy.shape);
        fault.subject = fmt::format("{:x}", run->digests()[index]);
        const auto end = flagged.begin() + examined;
        const auto known =
            std::ranges::lower_bound(flagged.begin(), end, copy.shape, {}, &Flagged::shape);
        if (known == end || known->shape != copy.shape) {
            flagged.push_back({copy.shape, extent_of(copy.shape), {std::move(fault)}});
        } else if (std::ranges::none_of(known->faults, stops_loading, &Fault::rule)) {
            known->faults.push_back(std::move(fault));
        }
    }
    std::ranges::inplace_merge(flagged, flagged.begin() + examined, {}, &Flagged::shape);
}

void Reading::judge(std::string_view body, Flagged flagged, const Provenance* provenance) {
    Verdict verdict{
        asset.bodies.size(), flagged.shape, flagged.extent, {}, std::move(flagged.written)};
    const bool loading = is_loading();
    const ShapeSource* source = source_of(provenance, flagged.shape);
    const std::string subject =
        source != nullptr ? fmt::format("{:x}", source->digest) : subject_of(body, verdict.written);
    for (Fault& fault : flagged.faults) {
        if (fault.fixable && doubted_.contains(flagged.extent.begin))
            fault = {fault.rule, std::move(fault.message), "mend the shape's keys first"};
        const Rule rule = fault.rule;
        const bool fixable = fault.fixable;
        if (ignored_.has(rule)) continue;
        if (loading && fixable) verdict.fixable.add(rule);
        if (loading && !stops_loading(rule)) continue;
        if (flagged.extent.end == 0) {
            fault.message = fmt::format("{}, shape {}: {}", owner_label(provenance, body),
                                        flagged.shape, fault.message);
        }
        if (fault.subject.empty()) fault.subject = subject;
        if (!report_shape(std::move(fault), flagged.extent, place_in(source))) continue;
        if (fixable) verdict.fixable.add(rule);
        if (on_shape_finding) on_shape_finding(findings.back(), verdict.body, verdict.shape);
    }
    if (!verdict.fixable.empty() && request_.keep != Keep::nothing)
        verdicts.push_back(std::move(verdict));
}

bool Reading::report_shape(Fault fault, Extent extent, std::optional<Place> place) {
    const Rule rule = fault.rule;
    Finding finding = finding_at(extent, std::move(fault));
    if (place && finding_in_import) {
        const std::string key =
            fmt::format("{} {} {} {}", place->file, place->offset, name(rule), finding.subject);
        if (!said_in_imports_.insert(key).second) return false;
        Finding there = finding_in_import(rule, *place);
        finding.location = std::move(there.location);
        finding.excerpt = std::move(there.excerpt);
        finding.caret = there.caret;
    }
    return report(std::move(finding), extent);
}

void Reading::review() {
    if (!review_) return;
    for (auto& [fault, point, where] :
         std::move(*std::exchange(review_, {})).finish(asset.y_axis)) {
        if (!report_shape(std::move(fault), where.extent, where.place)) continue;
        findings.back().point = point;
        if (on_shape_finding) on_shape_finding(findings.back(), where.body, where.shape);
    }
}

Finding Reading::finding_at(Extent extent, Fault fault) const {
    Finding finding = extent.end == 0
                          ? error_at(fault.rule, Location{request_.name}, std::move(fault.message),
                                     std::move(fault.help))
                          : source_.finding(fault.rule, extent.begin, std::move(fault.message),
                                            std::move(fault.help));
    finding.fixable = fault.fixable;
    finding.subject = std::move(fault.subject);
    return finding;
}

bool Reading::report(Finding finding, Extent extent) {
    const bool loading = is_loading();
    if (!loading || finding.fixable) {  // Nothing lets a shape load that cannot be repaired.
        finding.severity = severity_of(finding.rule, request_.options);
        if (finding.severity == Severity::off || allowances_.at(extent).has(finding.rule))
            return false;
        if (loading) finding.severity = Severity::warning;
    }
    findings.push_back(std::move(finding));
    return true;
}

void Reading::report(Rule rule, std::string message, std::string help) {
    report(error_at(rule, Location{request_.name}, std::move(message), std::move(help)));
}

void Reading::refuse_count(std::size_t limit, std::string_view things) {
    findings.clear();
    verdicts.clear();
    review_.reset();
    report(
        Rule::limit,
        fmt::format("the file has more than the limit of {} million {}", limit / 1'000'000, things),
        "split it into smaller files");
}

void Reading::finish() {
    review();
    if (bodies_ == 0 && !has_errors(findings)) {
        if (request_.body.empty()) {
            report(Rule::empty, "the file has no bodies", "add one, with at least one shape");
        } else {
            const std::vector<std::string_view> names(skipped_.begin(), skipped_.end());
            report(Rule::unknown_name, "there is no body called " + quote(request_.body),
                   suggestion(request_.body, names));
        }
    }
    drop_silenced(findings, request_.options);
    sort_by_position(findings);
}

}  // namespace shapekit
