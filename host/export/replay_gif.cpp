#include "export/replay_gif.hpp"

#include "compose/panel_layout.hpp"
#include "compose/replay_clock.hpp"
#include "export/panel_painter.hpp"

#include <orrery/base/progress.hpp>

#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace orrery {
namespace {

constexpr int maxFrameCount = 120;
/// In hundredths of a second.
constexpr int replayDuration = 900;
constexpr int maxStepDelay = 40;
constexpr int finalFrameDelay = 250;
constexpr GifPixelType transparentIndex = 255;

/// The most frequent colors of some sample frames, binned at five bits per channel.
class Palette {
public:
    void addSamples(const Raster& raster) {
        for (const std::uint32_t pixel : raster.pixels) {
            Bin& bin = bins_[getBinIndex(pixel)];
            // A Boyer-Moore majority vote, so that a flat area keeps its exact color.
            bin.color = bin.voteCount == 0 ? Color::fromRgb(pixel) : bin.color;
            bin.voteCount += bin.color == Color::fromRgb(pixel) ? 1 : -1;
            ++bin.pixelCount;
        }
    }

    void selectColors() {
        std::ranges::stable_sort(bins_, std::greater(), &Bin::pixelCount);
        for (std::size_t index = 0; index < transparentIndex; ++index) {
            const Color color = bins_[index].color;
            colors_.at(index) = {color.red, color.green, color.blue};
            if (bins_[index].pixelCount > 0) {
                colorIndexByBin_[getBinIndex(color.toRgb())] = static_cast<GifPixelType>(index);
            }
        }
    }

    [[nodiscard]] ColorMapObject getColorMap() { return {static_cast<int>(colors_.size()), 8, false, colors_.data()}; }

    GifPixelType findColorIndex(std::uint32_t pixel) {
        GifPixelType& index = colorIndexByBin_[getBinIndex(pixel)];
        if (index == transparentIndex) {
            const Color target = Color::fromRgb(pixel);
            const auto computeDistance = [&](GifColorType color) {
                return std::hypot(color.Red - target.red, color.Green - target.green, color.Blue - target.blue);
            };
            index = static_cast<GifPixelType>(
                std::ranges::min_element(colors_.begin(), colors_.begin() + transparentIndex, {}, computeDistance) -
                colors_.begin());
        }
        return index;
    }

private:
    struct Bin {
        std::uint64_t pixelCount = 0;
        std::int64_t voteCount = 0;
        Color color;
    };
    static constexpr std::size_t binCount = 1U << 15U;

    static std::size_t getBinIndex(std::uint32_t pixel) {
        return (pixel >> 9U & 0x7c00U) | (pixel >> 6U & 0x3e0U) | (pixel >> 3U & 0x1fU);
    }

    std::vector<Bin> bins_ = std::vector<Bin>(binCount);
    std::vector<GifPixelType> colorIndexByBin_ = std::vector<GifPixelType>(binCount, transparentIndex);
    std::array<GifColorType, 256> colors_{};
};

class GifWriter {
public:
    GifWriter(ByteSink& sink, Size size, Palette& palette)
        : sink_(sink), palette_(palette), gif_(EGifOpen(&sink, writeBytes, nullptr), closeGif),
          previousFrame_(static_cast<std::size_t>(size.width) * size.height, transparentIndex) {
        checkStatus(gif_ ? GIF_OK : GIF_ERROR);
        EGifSetGifVersion(gif_.get(), true);
        const ColorMapObject colorMap = palette.getColorMap();
        checkStatus(EGifPutScreenDesc(gif_.get(), size.width, size.height, 8, 0, &colorMap));
        constexpr std::array<GifByteType, 3> loopForever{1, 0, 0};
        checkStatus(EGifPutExtensionLeader(gif_.get(), APPLICATION_EXT_FUNC_CODE));
        checkStatus(EGifPutExtensionBlock(gif_.get(), 11, "NETSCAPE2.0"));
        checkStatus(EGifPutExtensionBlock(gif_.get(), loopForever.size(), loopForever.data()));
        checkStatus(EGifPutExtensionTrailer(gif_.get()));
    }

    /// Unchanged pixels are transparent, which compresses much better.
    void addFrame(const Raster& raster, int delay) {
        const GraphicsControlBlock control{DISPOSE_DO_NOT, false, delay, transparentIndex};
        std::array<GifByteType, 4> extension{};
        EGifGCBToExtension(&control, extension.data());
        checkStatus(EGifPutExtension(gif_.get(), GRAPHICS_EXT_FUNC_CODE, extension.size(), extension.data()));
        checkStatus(EGifPutImageDesc(gif_.get(), 0, 0, raster.width, raster.height, false, nullptr));
        std::vector<GifPixelType> row(raster.width);
        for (std::size_t pixel = 0; pixel < previousFrame_.size();) {
            for (GifPixelType& outputIndex : row) {
                const GifPixelType index = palette_.findColorIndex(raster.pixels[pixel]);
                outputIndex = std::exchange(previousFrame_[pixel++], index) == index ? transparentIndex : index;
            }
            checkStatus(EGifPutLine(gif_.get(), row.data(), raster.width));
        }
    }

private:
    static int writeBytes(GifFileType* gif, const GifByteType* bytes, int size) {
        return static_cast<ByteSink*>(gif->UserData)->write(bytes, size) ? size : 0;
    }
    static void closeGif(GifFileType* gif) { EGifCloseFile(gif, nullptr); }

    void checkStatus(int status) const {
        sink_.rethrowIfFailed();
        if (status != GIF_OK) {
            throw Error("GIF encoding failed");
        }
    }

    ByteSink& sink_;
    Palette& palette_;
    std::unique_ptr<GifFileType, void (*)(GifFileType*)> gif_;
    std::vector<GifPixelType> previousFrame_;
};

} // namespace

void writeReplayGif(const ImageRequest& request, ByteSink& sink, const Progress& progress) {
    std::vector<ImagePanel> panels = request.panels;
    if (std::ranges::all_of(panels, [](const ImagePanel& panel) { return panel.composer.getTrace().at.empty(); })) {
        throw Error("this input has no timestamps, so there is no replay to draw; write a .png, .svg or .pdf");
    }
    const ReplayClock clock(collectComposers(panels), request.areSeparateRuns);
    const Time first = clock.getSpan().first;
    const Time last = std::clamp(request.replayEnd, first, clock.getSpan().last);
    const auto duration = static_cast<double>(last - first);
    // If the frame budget allows, extra frames show messages in transit between two timestamps.
    const bool animatesMessages = std::ranges::any_of(panels, [](const ImagePanel& panel) {
        return panel.state.bundles || panel.composer.composeFrame(panel.state).scene.showsTime;
    });
    const double framesPerTime =
        animatesMessages ? std::clamp(std::floor(maxFrameCount / (duration + 1)), 1.0, 6.0) : 1;
    const int stepCount = static_cast<int>(std::min<double>(maxFrameCount, duration * framesPerTime));

    const PanelPainter painter(panels);
    Raster raster;
    const auto paintStep = [&](int step) {
        const double elapsed = step == stepCount ? duration : duration * step / stepCount;
        const ReplayPosition position{step == stepCount ? last : first + static_cast<Time>(elapsed),
                                      elapsed - std::floor(elapsed)};
        for (std::size_t index = 0; index < panels.size(); ++index) {
            const auto [time, phase] = clock.convertPosition(index, position);
            panels[index].state.time = time;
            panels[index].state.phase = phase;
        }
        painter.paintRaster(panels, raster);
    };
    Palette palette;
    for (const int step : {stepCount / 4, stepCount / 2, stepCount}) {
        paintStep(step);
        palette.addSamples(raster);
    }
    palette.selectColors();

    GifWriter writer(sink, painter.getImageSize(), palette);
    const int delay = std::min(replayDuration / std::max(stepCount, 1), static_cast<int>(maxStepDelay / framesPerTime));
    for (int step = 0; step <= stepCount; ++step) {
        progress.report("Drawing the replay", step, stepCount + 1);
        paintStep(step);
        writer.addFrame(raster, step == stepCount ? finalFrameDelay : delay);
    }
}

} // namespace orrery
