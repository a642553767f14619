#include <shapekit/filter.h>

#include "fuzz/checks.h"

void shapekit::fuzz::try_input(std::string_view input) {
    Result<GroupFilterTable> table = GroupFilterTable::restore(input);
    if (!table) {
        require(!table.error().message.empty(), "a refusal says why");
        return;
    }
    const std::string saved = table->save();
    const Result<GroupFilterTable> again = GroupFilterTable::restore(saved);
    require(again && again->save() == saved, "what is saved can be restored");

    const std::uint32_t count = table->sub_groups();
    require(!table->is_enabled(0, count), "a sub-group out of range is refused");
    if (count < 2) return;
    require(bool(table->disable(count - 2, count - 1)), "the last pair has a bit");
    require(!*table->is_enabled(count - 1, count - 2), "a pair has no order");
}
