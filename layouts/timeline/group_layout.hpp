#pragma once

#include "track_names.hpp"
#include "visible_events.hpp"

#include <orrery/order/csr_array.hpp>

#include <vector>

namespace orrery::timeline {

/// The interval between two events of a group.
struct GroupInterval {
    TimeSpan interval;
    GroupId group = noGroup;
};

struct GroupLayout {
    /// By TrackId: the runs of consecutive events of one top-level group.
    CsrArray<GroupInterval> bands;
    /// The intervals of the top-level groups, as many as fit in a few rows.
    std::vector<Buffer<GroupInterval>> rows;
};

GroupLayout buildGroupLayout(const VisibleEvents& events, const Progress& progress);

} // namespace orrery::timeline
