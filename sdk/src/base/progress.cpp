#include <orrery/base/error.hpp>
#include <orrery/base/progress.hpp>

namespace orrery {

void Progress::check() const {
    if (stopRequested_ && stopRequested_()) {
        throw Cancelled();
    }
}

void Progress::report(std::string_view activity, std::uint64_t done, std::uint64_t total) const {
    if (sink_) {
        sink_(activity, done, total);
    }
    check();
}

} // namespace orrery
