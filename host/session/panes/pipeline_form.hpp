#pragma once

#include <orrery/plugin/stage.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

// The pipeline as a form, generated from the plugins' parameter declarations. A failed edit stays in the form, beside
// the last valid image, until it is corrected or undone.
namespace orrery {

class Session;

struct FormSection {
    enum class Kind : std::uint8_t { Source, Transform, Layout, Style };

    Kind kind = Kind::Source;
    /// For a transform, its index in the view.
    std::size_t index = 0;
    /// The name is empty for the style section, and for a format that has not been detected yet.
    StageInfo stage{};
    /// False if the stage was detected automatically.
    bool isExplicit = true;
    /// For each parameter, its value as the user would type it.
    std::vector<std::string> values{};
    /// The trace that the stage reads. Empty for the source, and while an earlier stage is pending or has failed.
    std::weak_ptr<const Trace> input{};
};

std::vector<FormSection> buildPipelineForm(const Session& session);

/// Empty `text` restores the default. Invalid `text` sets the pipeline's error.
void setParameter(Session& session, const FormSection& section, const Parameter& parameter, const std::string& text);
/// With an empty `name`, the format is detected from the content.
void selectFormat(Session& session, const std::string& name);
/// Adds the transform `name` with its default settings; see insertTransforms().
void addDefaultTransform(Session& session, const std::string& name);
void removeTransform(Session& session, std::size_t index);
/// Swaps the transforms at `index` and `index + 1`.
void moveTransformDown(Session& session, std::size_t index);

} // namespace orrery
