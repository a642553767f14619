#include "project/fingerprints.h"

#include <fmt/core.h>

#include <filesystem>
#include <map>

#include "base/digest.h"
#include "base/files.h"
#include "base/words.h"

namespace shapekit {
namespace {

/// Without line numbers, which move, and folders, which depend on where the command is run.
Digest digest_of_words(std::string_view message) {
    Digest digest;
    std::string_view previous;
    for (const std::string_view word : split_at(message, ' ')) {
        if (previous != "line")
            digest.add(word.substr(word.find_last_of("/'", word.size() - 3) + 1));
        previous = word;
    }
    return digest;
}

std::string path_in_project(const std::string& path, Projects& projects) {
    const std::string& folder = projects.of(path).folder;
    return std::filesystem::path(real_path(path))
        .lexically_proximate(folder.empty() ? real_path(".") : folder)
        .generic_string();
}

}  // namespace

void add_fingerprints(std::span<CheckedFile> files, Projects& projects) {
    std::map<std::string, std::uint64_t> path_hashes;
    std::map<std::string, std::size_t> counts;
    for (CheckedFile& file : files) {
        for (const Finding& finding : file.findings) {
            const auto [path, is_new] = path_hashes.try_emplace(finding.location.file);
            if (is_new) path->second = Digest().add(path_in_project(path->first, projects)).value();
            Digest fault = finding.subject.empty() ? digest_of_words(finding.message)
                                                   : Digest().add(finding.subject);
            const std::string start = fmt::format("{:08x}-{:016x}", path->second >> 32U,
                                                  fault.add(name(finding.rule)).value());
            file.fingerprints.push_back(fmt::format("{}-{}", start, ++counts[start]));
        }
    }
}

std::string_view fault_hash(std::string_view fingerprint) {
    const std::vector<std::string_view> parts = split_at(fingerprint, '-');
    return parts.size() == 3 ? parts[1] : std::string_view();
}

}  // namespace shapekit
