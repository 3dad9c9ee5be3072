#include "gui/main_window.hpp"
#include "options/options.hpp"
#include "system/output_file.hpp"
#include "view/view_file.hpp"

#include <orrery/base/text.hpp>

#include <wx/app.h>
#include <wx/log.h>

#include <clocale>
#include <cstdio>
#include <cstdlib>

namespace orrery {
namespace {

/// Applies the flags that need the trace.
void seekToInitialTime(Session& session, const Options& options) {
    try {
        const Time time = resolveTime(options, *session.getTrace());
        session.getReplay().updatePlayback([&](Playback& playback) { playback.seek(time); });
    } catch (const Error& error) {
        session.getPipeline().setError(error.what());
    }
}

std::string describeVariable(const std::string& name) {
    const char* const value = std::getenv(name.c_str());
    return value == nullptr ? name + " is not set" : name + '=' + escapeControlCharacters(value);
}

class App final : public wxApp {
public:
    App(Options options, std::shared_ptr<const PluginRegistry> registry, View view)
        : options_(std::move(options)), registry_(std::move(registry)), view_(std::move(view)) {}

    bool Initialize(int& argumentCount, wxChar** arguments) override {
        // wxWidgets would report the failure in a dialog, and GTK aborts on a dialog without a display.
        const wxLogNull noLogging;
        if (wxApp::Initialize(argumentCount, arguments)) {
            return true;
        }
        std::fprintf(stderr,
                     "orrery: cannot connect to the display (%s, %s).\n"
                     "Without one, try `orrery render INPUT -o image.png` or `orrery stats INPUT`.\n",
                     describeVariable("DISPLAY").c_str(), describeVariable("WAYLAND_DISPLAY").c_str());
        return false;
    }

    /// Replaces wxWidgets' modal assertion dialog, whose default button aborts the program.
    void OnAssertFailure(const wxChar* file, int line, const wxChar* /*function*/, const wxChar* condition,
                         const wxChar* message) override {
        std::fprintf(stderr, "orrery: warning: wxWidgets assertion '%ls' failed at %ls:%d: %ls\n", condition, file,
                     line, message == nullptr ? L"" : message);
    }

    bool OnInit() override {
        // GTK has applied the user's locale, but number formats in files are locale-independent.
        std::setlocale(LC_NUMERIC, "C");
        // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): wxWidgets owns the active target.
        delete wxLog::SetActiveTarget(new wxLogStderr);
        SetAppName("orrery");
        SetClassName("Orrery");
        window_ = new MainWindow(registry_, {options_.width, options_.height});
        Session& session = window_->getSession();
        if (!options_.view.empty()) {
            session.getPipeline().watchViewFile(resolveViewPath(options_.view));
        }
        session.getPipeline().openConfig({.inputs = options_.inputs,
                                          .view = view_,
                                          .scope = options_.scope,
                                          .sourceDirectories = options_.sourceDirectories},
                                         options_.root.value_or(0));
        session.getPipeline().onNextDocumentLoaded([this, &session] { seekToInitialTime(session, options_); });
        window_->Show();
        return true;
    }

    /// An exception from a plugin during a pan or click must not terminate the program.
    bool OnExceptionInMainLoop() override {
        try {
            throw;
        } catch (const std::exception& error) {
            window_->getSession().getPipeline().setError(error.what());
        } catch (...) {
            window_->getSession().getPipeline().setError("A plugin threw an unknown exception.");
        }
        return true;
    }

private:
    Options options_;
    std::shared_ptr<const PluginRegistry> registry_;
    View view_;
    MainWindow* window_ = nullptr;
};

int runWindow(int argc, char** argv) {
    Options options = parseOptions(argc, argv);
    if (options.command != Options::Command::Window) {
        throw UsageError("this program is only the window; run `orrery` for the commands and for help");
    }
    auto registry = std::make_shared<const PluginRegistry>(loadPlugins(options.pluginDirectories));
    View view = resolveView(*registry, options);
    OutputFile::installSignalHandlers();
    wxApp::SetInstance(new App(std::move(options), std::move(registry), std::move(view)));
    // The toolkit receives none of the arguments, which may contain arbitrary bytes.
    int toolkitArgumentCount = 1;
    return wxEntry(toolkitArgumentCount, argv) == 0 ? 0 : 1;
}

} // namespace
} // namespace orrery

int main(int argc, char** argv) {
    int status = 1;
    try {
        status = orrery::runWindow(argc, argv);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "orrery: %s\n", orrery::escapeControlCharacters(error.what()).c_str());
        status = dynamic_cast<const orrery::UsageError*>(&error) == nullptr ? 1 : 2;
    }
    // A cancelled load may still be blocked on a pipe, so static destructors must not run.
    std::quick_exit(status);
}
