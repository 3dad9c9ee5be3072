#pragma once

#include "export/image_request.hpp"

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

namespace orrery {

/// A GIF contains the whole replay; the other formats show one point in time.
enum class ImageFormat : std::uint8_t { Png, Svg, Pdf, Gif };

/// Returns the format for the extension of `path`, ignoring case.
std::optional<ImageFormat> detectImageFormat(std::string_view path);

/// Passes the encoded image to `writeBytes`. Bundles the messages of each panel whose state has no bundles.
void writeImage(ImageRequest request, ImageFormat format, const std::function<void(std::string_view)>& writeBytes,
                const Progress& progress);

} // namespace orrery
