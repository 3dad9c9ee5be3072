#pragma once

#include <orrery/build/id_builder.hpp>
#include <orrery/build/message_matcher.hpp>

#include <string>

namespace orrery::events {

/// The id tables of a log. The hand-written logs of one run share a scope; each saved log has its own.
struct IdScope {
    IdScope(TraceBuilder& builder, const LocationTable& locations)
        : nodes(builder, locations, IdBuilder::ErrorPolicy::Throw),
          messages(builder, locations, MessageMatcher::Pairing::Broadcast) {}

    IdBuilder nodes;
    MessageMatcher messages;
    /// Maps the StringId of a lane key to its LaneId.
    KeyMap lanes;
    /// Maps the StringId of an `id` to the bits of an EventId.
    KeyMap events;
    /// Maps an instant's number in a saved log to the bits of an EventId.
    KeyMap numberedInstants;
    /// Map the number of a stack frame to its FrameId, and that of a stack to its CallSiteId.
    KeyMap frames;
    KeyMap callSites;

    /// Returns the builder's id for `savedEvent`, which uses the numbering of a saved log, or noEvent.
    EventId resolveSavedEvent(EventId savedEvent) {
        if (savedEvent.isInstant()) {
            return EventId::fromBits(numberedInstants.find(savedEvent.row()));
        }
        const NodeId node = savedEvent == noEvent ? noNode : nodes.find(std::to_string(savedEvent.row()));
        return node == noNode ? noEvent : EventId(savedEvent.source(), node);
    }
};

} // namespace orrery::events
