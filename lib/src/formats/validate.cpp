#include "formats/validate.h"

#include <algorithm>
#include <cmath>

#include "base/files.h"
#include "formats/format.h"
#include "formats/include.h"
#include "formats/native/binary.h"

namespace shapekit {
namespace {

/// One repair can call for another, as when a reversed polygon turns out to be a copy.
constexpr int most_passes = 16;

/// Equal for assets that are equal bit for bit, NaNs too.
std::string bits_of(const Asset& asset) { return (*write_binary(asset)).content; }

}  // namespace

ReadRequest request_to_judge(std::string_view content, const std::string& name,
                             LoadOptions& options, Keep keep) {
    double& target_scale = options.check.target_scale;
    if (target_scale > 0 && std::isfinite(target_scale))
        target_scale = std::clamp(target_scale * options.scale, 1e-300, 1e300);
    return {.content = content,
            .name = name,
            .options = options.check,
            .keep = keep,
            .body = options.body,
            .threads = options.threads,
            .importing = options.importing,
            .review_scale = options.scale};
}

Result<Findings> validate_as(std::string_view content, const std::string& name,
                             const LoadOptions& options, SharedFiles* shared,
                             bool is_project_check) {
    LoadOptions whole = with_include(options, name);
    ReadRequest request = request_to_judge(content, name, whole, Keep::nothing);
    request.shared = shared;
    request.is_project_check = is_project_check;
    Reading reading(request);
    if (const auto format = read_into(reading); !format) return format.error();
    return std::move(reading.findings);
}

Result<Findings> validate_content(std::string_view content, const std::string& name,
                                  const CheckOptions& options, int threads) {
    return validate_as(content, name, {.check = options, .threads = threads});
}

Result<Findings> validate_file(const std::string& path, const CheckOptions& options, int threads) {
    const Result<std::string> content = read_file(path);
    if (content) return validate_content(*content, path, options, threads);
    if (content.error().code == Errc::io) return content.error();
    return content.error().findings;
}

Result<Fixed> fix_content(std::string_view content, const std::string& name,
                          const CheckOptions& options, int threads) {
    Fixed fixed{std::string(content)};
    std::string intended;
    for (int pass = 0;; ++pass) {
        LoadOptions load{.check = options, .threads = threads};
        Reading reading(request_to_judge(fixed.content, name, load, Keep::shapes));
        const Result<const Format*> format = read_into(reading);
        if (!format) return format.error();
        if (!(*format)->info.native) {  // Another tool's file is mended in that tool.
            fixed.findings = *validate_content(content, name, options, threads);
            return fixed;
        }
        if (pass > 0 && bits_of(reading.asset) != intended) {
            return Error{Errc::invalid_input,
                         name +
                             " cannot be repaired in place without changing other shapes; mend "
                             "its other errors, or use 'shapekit convert --fix'"};
        }
        const std::vector<Replacement> replacements = plan_repairs(reading);
        if (replacements.empty() || pass == most_passes) {
            fixed.findings = std::move(reading.findings);
            return fixed;
        }
        for (const Replacement& replacement : replacements)
            fixed.repaired += replacement.verdict.fixable.size();

        const auto edit = (*format)->edit;
        std::string edited = edit != nullptr ? edit(reading, replacements) : std::string();
        replace_shapes(reading.asset, replacements);
        intended = bits_of(reading.asset);
        fixed.content =
            edit != nullptr ? std::move(edited) : (*(*format)->write(reading.asset)).content;
    }
}

}  // namespace shapekit
