#pragma once

#include "track_names.hpp"

#include <orrery/plugin/parameters.hpp>

#include <span>
#include <string>
#include <vector>

namespace orrery::timeline {

/// The value of a parameter that lists tracks. A name that matches no track is ignored, so that a view suits any trace.
class NameList {
public:
    NameList() = default;
    explicit NameList(std::vector<std::string> names) : names_(std::move(names)) {}

    /// Returns the index of the first entry that matches `name`, or the number of entries.
    [[nodiscard]] std::size_t findIndex(const TrackName& name) const;
    [[nodiscard]] bool contains(const TrackName& name) const { return findIndex(name) < names_.size(); }

    void add(const TrackName& name) { prepend({&name, 1}); }
    /// Adds or moves `names` to the front of the list.
    void prepend(std::span<const TrackName> names);
    void remove(const TrackName& name);

    [[nodiscard]] Value toValue() const { return Value::List(names_.begin(), names_.end()); }

private:
    std::vector<std::string> names_;
};

enum class TimelineMode : std::uint8_t { Automatic, Rows, Overview };
enum class CollapseRule : std::uint8_t { Automatic, All, None };

/// The values of listTimelineParameters().
struct TimelineSettings {
    explicit TimelineSettings(const Settings& settings);

    /// Returns the parameters whose values differ from those in `previous`.
    [[nodiscard]] Value::Map listChanges(const TimelineSettings& previous) const;

    TimelineMode mode;
    CollapseRule collapseRule;
    NameList collapsed;
    NameList expanded;
    NameList unlimited;
    NameList pinned;
    NameList hidden;
    NameList order;
    std::string filter;
    std::uint32_t depthLimit;
    std::uint32_t maxOverlapRows;
};

std::vector<Parameter> listTimelineParameters();

} // namespace orrery::timeline
