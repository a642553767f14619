#include "formats/import/instances.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/limits.h"
#include "base/words.h"

namespace shapekit {
namespace {

/// Stops growing far above every limit, and far below overflow.
void add_copies(std::size_t& sum, std::size_t each, std::size_t copies) {
    constexpr double plenty = 1e9;
    sum = static_cast<std::size_t>(std::min(
        plenty,
        static_cast<double>(sum) + static_cast<double>(each) * static_cast<double>(copies)));
}

class InstanceWalk {
public:
    struct Unpacked {
        Amount amount;
        std::size_t depth = 1;  ///< In files.
    };

    InstanceWalk(Importer& importer, FunctionRef<FileSurvey(const ImportedFile&)> survey)
        : importer_(importer), survey_(survey) {}

    /// Null if it is reported to be at fault.
    const Unpacked* visit(const ImportedFile& file, Place named_at) {
        const auto known = done_.find(file.id);
        if (path_.size() + (known == done_.end() ? 1 : known->second.depth) > limits::nesting) {
            importer_.error(
                Rule::limit, named_at,
                fmt::format("files name files deeper than the limit of {}", limits::nesting));
            return nullptr;
        }
        if (known != done_.end()) return &known->second;
        if (leads_back(file, named_at)) return nullptr;

        path_.push_back(file);
        const FileSurvey held = survey_(file);
        Unpacked whole{held.own};
        for (const FileSurvey::Instance& instance : held.instances) {
            const Unpacked* part = visit(instance.file, instance.named_at);
            if (part == nullptr) return nullptr;
            whole.depth = std::max(whole.depth, part->depth + 1);
            add_copies(whole.amount.nodes, 1, instance.copies);
            for (const auto kind :
                 {&Amount::nodes, &Amount::bodies, &Amount::shapes, &Amount::joints})
                add_copies(whole.amount.*kind, part->amount.*kind, instance.copies);
            if (!importer_.may_add(whole.amount, instance.named_at)) return nullptr;
        }
        path_.pop_back();
        return &(done_[file.id] = whole);
    }

private:
    bool leads_back(const ImportedFile& file, Place named_at) {
        const auto start = std::ranges::find(path_, file.id, &ImportedFile::id);
        if (start == path_.end()) return false;
        const std::string way =
            start + 1 == path_.end() ? "" : ", by way of " + quote(path_.back().path);
        importer_.error(Rule::bad_value, named_at,
                        fmt::format("{} leads back to itself{}", quote(file.path), way),
                        "a file cannot hold an instance of itself; remove this one");
        return true;
    }

    Importer& importer_;
    FunctionRef<FileSurvey(const ImportedFile&)> survey_;
    std::vector<ImportedFile> path_;  ///< From the root to the file in hand.
    std::map<std::uint32_t, Unpacked> done_;
};

}  // namespace

bool may_unpack_instances(Importer& importer, const ImportedFile& root,
                          FunctionRef<FileSurvey(const ImportedFile&)> survey) {
    InstanceWalk walk(importer, survey);
    const InstanceWalk::Unpacked* whole = walk.visit(root, {root.id});
    return whole != nullptr && importer.may_add(whole->amount, {root.id});
}

}  // namespace shapekit
