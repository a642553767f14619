#include "project/baseline.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

#include "base/files.h"
#include "base/findings.h"
#include "project/fingerprints.h"
#include "project/inputs.h"
#include "text/document_reader.h"

namespace shapekit {
namespace {

namespace fs = std::filesystem;

constexpr int baseline_version = 1;

/// The line of a finding without its spaces. It tells findings apart whose fingerprints do not.
std::string text_near(const Finding& finding) {
    std::string text = terminal_text(finding.excerpt);
    std::erase(text, ' ');
    return text;
}

/// Resolves each spelling once.
class RealPaths {
public:
    const std::string& operator()(const std::string& path) {
        const auto [known, is_new] = real_.try_emplace(path);
        if (is_new) known->second = real_path(path);
        return known->second;
    }

private:
    std::map<std::string, std::string> real_;
};

}  // namespace

Result<void> Baseline::read(const std::string& path) {
    Result<std::string> bytes = read_file(path);
    if (!bytes) {
        Error error = bytes.error();
        error.message += "; --write-baseline makes a baseline";
        return error;
    }
    const Result<Document> document = Document::parse(*std::move(bytes), path);
    if (!document) return document.error();
    DocumentReader reader(*document);
    const Node root = document->root();
    if (!root["baseline"])
        return failure(error_at(Rule::unsupported, {path}, "this is not a baseline",
                                "--write-baseline makes one"));
    if (reader.integer(root["baseline"], 1) > baseline_version)
        reader.report(Rule::unsupported, root["baseline"], "the baseline is of a later version",
                      "use a later shapekit, or write it again");

    const Node list = reader.required(root, "findings");
    const fs::path folder = fs::path(path).parent_path();
    const auto text = [&](Node node) { return std::string(reader.text(node).value_or("")); };
    const auto file = [&](Node node) {
        return (folder / text(node)).lexically_normal().generic_string();
    };
    RealPaths real;
    reader.list(list);
    for (std::size_t i = 0; reader.count() == 0 && i < list.size(); ++i) {
        const Node item = list.item(i);
        if (!reader.map(item)) continue;
        const Accepted& each = accepted_.emplace_back(
            Accepted{{file(reader.required(item, "file")), text(item["rule"]),
                      text(item["message"]), text(reader.required(item, "fingerprint"))},
                     file(item[item["through"] ? "through" : "file"]),
                     text(item["text"])});
        unmet_[{real(each.finding.file), std::string(fault_hash(each.finding.fingerprint))}]
            .emplace(each.text, accepted_.size() - 1);
        if (!item["through"]) lines_.emplace(real(each.finding.file), each.finding.rule, each.text);
    }
    if (reader.count() > 0) return failure(reader.take_findings());
    return {};
}

bool Baseline::meet(const std::string& file, std::string_view fingerprint,
                    const std::string* text) {
    const auto alike = unmet_.find({file, std::string(fault_hash(fingerprint))});
    if (alike == unmet_.end()) return false;
    const auto one = text != nullptr ? alike->second.find(*text) : alike->second.begin();
    if (one == alike->second.end()) return false;
    accepted_[one->second].is_met = true;
    alike->second.erase(one);
    return true;
}

void Baseline::apply(Validation& validation) && {
    RealPaths real;
    std::set<std::string> checked;
    for (const CheckedFile& file : validation.files) {
        if (!file.error) checked.insert(real(input_name(file.path)));
    }
    // A level may tell of a fault in its tile set in other words than the tile set did.
    const auto is_retold = [&](const Finding& finding, const std::string& text) {
        const std::string& path = real(finding.location.file);
        return !checked.contains(path) &&
               has_ending(path, {".tres", ".tsx", ".tsj", ".tilesource"}) &&
               lines_.contains({path, std::string(name(finding.rule)), text});
    };
    const auto take_out = [&](CheckedFile& file, bool by_text) {
        Findings findings = std::exchange(file.findings, {});
        std::vector<std::string> fingerprints = std::exchange(file.fingerprints, {});
        for (std::size_t i = 0; i < findings.size(); ++i) {
            const std::string text = text_near(findings[i]);
            if (meet(real(findings[i].location.file), fingerprints[i], by_text ? &text : nullptr) ||
                (!by_text && is_retold(findings[i], text)))
                continue;
            file.findings.push_back(std::move(findings[i]));
            file.fingerprints.push_back(std::move(fingerprints[i]));
        }
    };
    // Of findings that are alike, the new one is the one whose line is not known.
    for (const bool by_text : {true, false}) {
        for (CheckedFile& file : validation.files) take_out(file, by_text);
    }
    validation.accepted = std::ranges::count_if(accepted_, &Accepted::is_met);
    for (Accepted& each : accepted_) {
        std::error_code ignored;
        if (!each.is_met &&
            (checked.contains(real(each.through)) || !fs::exists(each.through, ignored)))
            validation.gone.push_back(std::move(each.finding));
    }
}

Result<void> write_baseline(const std::string& path, std::span<const CheckedFile> files) {
    std::error_code ignored;
    if (const Result<std::string> old =
            fs::is_regular_file(path, ignored) ? read_file(path) : std::string();
        old && !old->empty() && old->find("\"baseline\"") == std::string::npos)
        return bad_argument(path + " is not a baseline, and would be lost; choose another name");

    const fs::path folder = real_path((fs::path(path).parent_path() / ".").string());
    RealPaths real;
    const auto relative = [&](const std::string& file) {
        return json_string(fs::path(real(file)).lexically_proximate(folder).generic_string());
    };
    std::vector<std::string> lines;
    for (const CheckedFile& file : files) {
        for (std::size_t i = 0; i < file.findings.size(); ++i) {
            const Finding& finding = file.findings[i];
            const std::string own = relative(finding.location.file);
            const std::string through = relative(input_name(file.path));
            lines.push_back(fmt::format(
                R"({{"file": {}, "rule": "{}", "fingerprint": "{}", "message": {}, "text": {}{}}})",
                own, name(finding.rule), file.fingerprints[i], json_string(finding.message),
                json_string(text_near(finding)),
                own == through ? "" : ", \"through\": " + through));
        }
    }
    std::ranges::sort(lines);  // Whatever their order in the files, so that changes are small.
    std::string text = fmt::format(R"({{"baseline": {}, "findings": [)", baseline_version);
    for (std::size_t i = 0; i < lines.size(); ++i) text += (i == 0 ? "\n  " : ",\n  ") + lines[i];
    return write_file(path, text + "\n]}\n");
}

}  // namespace shapekit
