#include <shapekit/check.h>

#include "base/files.h"
#include "formats/format.h"
#include "formats/native/binary.h"

namespace shapekit {
namespace {

/// One repair can call for another, as when a reversed polygon turns out to be a copy.
constexpr int most_passes = 16;

/// Equal for assets that are equal bit for bit, NaNs too.
std::string bits_of(const Asset& asset) { return (*write_binary(asset)).content; }

}  // namespace

Result<Findings> validate_content(std::string_view content, const std::string& name,
                                  const CheckOptions& options, int threads) {
    Reading reading({content, name, options, Keep::nothing, {}, threads});
    if (const auto format = read_into(reading); !format) return format.error();
    return std::move(reading.findings);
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
        Reading reading({fixed.content, name, options, Keep::shapes, {}, threads});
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
