#include "message_indexes.hpp"

namespace orrery::timeline {

MessageIndexes::MessageIndexes(const RowLayout& rows) : trace_(rows.getTrace()) {
    Buffer<Transfer> intraLaneTransfers;
    transfers_ = collectTransfers(trace_, rows.getNodeRange().first, [&](const Transfer& transfer) {
        ++messageCount_;
        const RowId from = rows.findRow(transfer.from);
        const RowId to = transfer.to == noEvent ? from : rows.findRow(transfer.to);
        if (from == noRow || to == noRow ||
            (from == to && (rows[from].kind == RowKind::Load || rows[from].kind == RowKind::Header))) {
            return false;
        }
        const bool hasPriority = rows[from].track != rows[to].track || transfer.getKind() != Arrow::Kind::Message;
        if (!hasPriority) {
            intraLaneTransfers.push_back(transfer);
        }
        return hasPriority;
    });
    const std::size_t priorityCount = transfers_.size();
    transfers_.append(intraLaneTransfers);
    const auto sortByEndpoint = [&](EventId Transfer::* endpoint) {
        return sortIndexes(transfers_.size(),
                           [&](std::uint32_t index) { return getEndpointKey(transfers_[index].*endpoint); });
    };
    parallelInvoke({[&] { priorityMessages_ = MessageIntervalIndex({transfers_.data(), priorityCount}); },
                    [&] { intraLaneMessages_ = MessageIntervalIndex(intraLaneTransfers); },
                    [&] { bySender_ = sortByEndpoint(&Transfer::from); },
                    [&] { byReceiver_ = sortByEndpoint(&Transfer::to); }});
}

std::uint32_t MessageIndexes::getEndpointKey(EventId endpoint) const {
    if (endpoint == noEvent) {
        return trace_.tree.size() + trace_.instants.size();
    }
    const NodeId node = trace_.getEventNode(endpoint);
    return node != noNode ? node : trace_.tree.size() + endpoint.row();
}

MessageIntervalIndex::Sample MessageIndexes::querySelection(const FrameParams& frame, std::size_t maxCount) const {
    NodeRange keys;
    if (frame.selectedEvent.isInstant()) {
        keys = {getEndpointKey(frame.selectedEvent), getEndpointKey(frame.selectedEvent) + 1};
    } else if (frame.selectedNode < trace_.tree.size()) {
        keys = trace_.tree.getSubtree(frame.selectedNode);
    }
    const auto findIndexes = [&](const Buffer<std::uint32_t>& order, EventId Transfer::* endpoint) {
        const auto getKey = [&](std::uint32_t index) { return getEndpointKey(transfers_[index].*endpoint); };
        return std::span(std::ranges::lower_bound(order, keys.first, {}, getKey),
                         std::ranges::lower_bound(order, keys.last, {}, getKey));
    };
    const std::span sent = findIndexes(bySender_, &Transfer::from);
    const std::span received = findIndexes(byReceiver_, &Transfer::to);
    MessageIntervalIndex::Sample sample{.transfers = {},
                                        .stride = 1 + ((sent.size() + received.size()) / (maxCount + 1))};
    for (std::size_t index = 0; index < sent.size(); index += sample.stride) {
        sample.transfers.push_back(transfers_[sent[index]]);
    }
    for (std::size_t index = 0; index < received.size(); index += sample.stride) {
        if (const Transfer& transfer = transfers_[received[index]]; !keys.contains(getEndpointKey(transfer.from))) {
            sample.transfers.push_back(transfer);
        }
    }
    return sample;
}

} // namespace orrery::timeline
