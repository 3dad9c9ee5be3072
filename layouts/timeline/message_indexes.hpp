#pragma once

#include "row_layout.hpp"

#include <orrery/plugin/layout.hpp>
#include <orrery/scene/message_interval_index.hpp>

namespace orrery::timeline {

/// The messages whose endpoints have rows, by time and by endpoint.
class MessageIndexes {
public:
    /// Refers to `rows`.
    explicit MessageIndexes(const RowLayout& rows);

    /// Returns the number of messages, including those on hidden and collapsed lanes.
    [[nodiscard]] std::size_t getMessageCount() const { return messageCount_; }
    /// Returns the cross-lane and anomalous messages.
    [[nodiscard]] const MessageIntervalIndex& getPriorityMessages() const { return priorityMessages_; }
    [[nodiscard]] const MessageIntervalIndex& getIntraLaneMessages() const { return intraLaneMessages_; }

    /// Returns up to about `maxCount` of the messages from and to the selected event, or the selected node's subtree.
    [[nodiscard]] MessageIntervalIndex::Sample querySelection(const FrameParams& frame, std::size_t maxCount) const;

private:
    /// Returns the node of `endpoint` or, for an instant outside of any node, a unique greater number.
    [[nodiscard]] std::uint32_t getEndpointKey(EventId endpoint) const;

    const Trace& trace_;
    std::size_t messageCount_ = 0;
    Buffer<Transfer> transfers_;
    /// Indexes of `transfers_`, sorted by the key of Transfer::from and of Transfer::to.
    Buffer<std::uint32_t> bySender_;
    Buffer<std::uint32_t> byReceiver_;
    MessageIntervalIndex priorityMessages_{std::span<const Transfer>()};
    MessageIntervalIndex intraLaneMessages_{std::span<const Transfer>()};
};

} // namespace orrery::timeline
