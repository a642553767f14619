#pragma once

#include <shapekit/validate.h>

#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

namespace shapekit {

/// Findings that have been accepted, from any number of files.
class Baseline {
public:
    /// Adds those of a file. Fails with `Errc::io` or `Errc::invalid_input`.
    Result<void> read(const std::string& path);

    /// Takes its findings out of the files, and lists those of its own that are gone. Each of its
    /// own accepts one.
    void apply(Validation& validation) &&;

private:
    struct Accepted {
        RecordedFinding finding;
        std::string through;  ///< The file that was being checked.
        std::string text;
        bool is_met = false;
    };

    /// Whether one of its findings is this one, and not yet met. It is from then on.
    bool meet(const std::string& file, std::string_view fingerprint, const std::string* text);

    std::vector<Accepted> accepted_;
    /// Those not yet met, by real path and `fault_hash`, and then by `text`.
    std::map<std::pair<std::string, std::string>, std::multimap<std::string, std::size_t>> unmet_;
    /// The real path, rule and `text` of each that its file had when checked by itself.
    std::set<std::tuple<std::string, std::string, std::string>> lines_;
};

/// Records every finding of files that have their fingerprints. Fails with `Errc::io`, or with
/// `Errc::invalid_argument` if the file is there and is no baseline.
Result<void> write_baseline(const std::string& path, std::span<const CheckedFile> files);

}  // namespace shapekit
