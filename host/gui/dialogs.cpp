#include "gui/dialogs.hpp"

#include "gui/widgets/list_view.hpp"
#include "paint/raster.hpp"

#include <wx/aboutdlg.h>
#include <wx/clipbrd.h>
#include <wx/dialog.h>
#include <wx/dirdlg.h>
#include <wx/filedlg.h>
#include <wx/image.h>
#include <wx/sizer.h>
#include <wx/textdlg.h>

#include <algorithm>

namespace orrery {
namespace {

using FileDialogKind = WindowServices::FileDialogKind;

constexpr const char* viewFileFilter = "Views|*.yaml;*.yml";
constexpr const char* imageFileFilter = "Images (PNG, SVG, PDF) or the replay (GIF)|*.png;*.svg;*.pdf;*.gif";

std::vector<Row> buildShortcutRows(const std::vector<Command>& commands) {
    std::vector<Row> rows{makeHeadingRow("Mouse")};
    for (const auto& [gesture, effect] : mouseGestures) {
        rows.push_back({.cells = {gesture, effect}});
    }
    std::string menu;
    for (const Command& command : commands) {
        if (!command.shortcut.empty()) {
            if (const std::string topLevelMenu = command.menu.substr(0, command.menu.find('/'));
                topLevelMenu != std::exchange(menu, topLevelMenu)) {
                rows.push_back(makeHeadingRow(topLevelMenu));
            }
            rows.push_back({.cells = {command.shortcut, command.formatFullTitle()}});
        }
    }
    return rows;
}

void setClipboard(wxDataObject* data) {
    const wxClipboardLocker lock;
    wxTheClipboard->SetData(data);
}

} // namespace

std::vector<std::string> showFileDialog(wxWindow* parent, FileDialogKind kind, const std::string& title,
                                        const std::string& defaultStem) {
    wxArrayString selectedPaths;
    if (kind == FileDialogKind::OpenDirectory) {
        wxDirDialog dialog(parent, toWx(title), {}, wxDD_DEFAULT_STYLE | wxDD_DIR_MUST_EXIST);
        if (dialog.ShowModal() == wxID_OK) {
            selectedPaths.Add(dialog.GetPath());
        }
    } else {
        const bool isView = kind == FileDialogKind::OpenView || kind == FileDialogKind::SaveView;
        const bool isSave = kind == FileDialogKind::SaveView || kind == FileDialogKind::SaveImage;
        const long openFlags =
            wxFD_OPEN | wxFD_FILE_MUST_EXIST | (kind == FileDialogKind::OpenFiles ? wxFD_MULTIPLE : 0);
        const char* const otherFilter = isSave ? imageFileFilter : "All files|*";
        const std::string defaultName = defaultStem + (isView ? ".yaml" : ".png");
        wxFileDialog dialog(parent, toWx(title), {}, toWx(isSave ? defaultName : ""),
                            isView ? viewFileFilter : otherFilter,
                            isSave ? wxFD_SAVE | wxFD_OVERWRITE_PROMPT : openFlags);
        if (dialog.ShowModal() == wxID_OK) {
            dialog.GetPaths(selectedPaths);
        }
    }
    std::vector<std::string> paths;
    for (const wxString& path : selectedPaths) {
        paths.push_back(fromWx(path));
    }
    return paths;
}

std::optional<std::string> showTextDialog(wxWindow* parent, const std::string& title, const std::string& help,
                                          const std::string& initialText) {
    wxTextEntryDialog dialog(parent, toWx(help), toWx(title), toWx(initialText));
    return dialog.ShowModal() == wxID_OK ? std::optional(fromWx(dialog.GetValue())) : std::nullopt;
}

wxWindow* makeShortcutsDialog(wxWindow* parent, const Palette& palette, const std::vector<Command>& commands) {
    auto* const dialog = new wxDialog(parent, wxID_ANY, "Keyboard shortcuts", wxDefaultPosition, {1160, 720},
                                      wxDEFAULT_DIALOG_STYLE | wxRESIZE_BORDER);
    dialog->SetSizer(new wxBoxSizer(wxHORIZONTAL));
    const std::vector<Row> rows = buildShortcutRows(commands);
    constexpr std::ptrdiff_t columnCount = 3;
    // Each column ends at the heading nearest to an even split of the rows.
    auto first = rows.begin();
    for (std::ptrdiff_t column = 1; column <= columnCount; ++column) {
        const auto searchStart = std::max(first, rows.begin() + (std::ssize(rows) * column / columnCount) - 3);
        const auto last = column == columnCount
                              ? rows.end()
                              : std::ranges::find(searchStart, rows.end(), Row::Style::Heading, &Row::style);
        const auto model =
            std::make_shared<VectorListModel>(ListModel::Presentation::Properties, std::vector<ListModel::Column>(2));
        model->setRows({std::exchange(first, last), last});
        dialog->GetSizer()->Add(new ListView(dialog, palette, model), wxSizerFlags(1).Expand());
    }
    dialog->Bind(wxEVT_CHAR_HOOK, [dialog](wxKeyEvent& event) {
        event.GetKeyCode() == WXK_ESCAPE ? void(dialog->Hide()) : event.Skip();
    });
    dialog->CentreOnParent();
    return dialog;
}

void showAboutBox(wxWindow* parent) {
    wxAboutDialogInfo about;
    about.SetName("Orrery");
    about.SetVersion(ORRERY_VERSION);
    about.SetDescription("A viewer for parallel runs, profiles and disks.");
    wxAboutBox(about, parent);
}

void copyToClipboard(const std::string& text) {
    setClipboard(new wxTextDataObject(toWx(text)));
}

void copyToClipboard(const Raster& raster) {
    if (wxImage::FindHandler(wxBITMAP_TYPE_PNG) == nullptr) {
        wxImage::AddHandler(new wxPNGHandler);
    }
    wxImage image(raster.width, raster.height, false);
    unsigned char* byte = image.GetData();
    for (const std::uint32_t pixel : raster.pixels) {
        for (const unsigned shift : {16U, 8U, 0U}) {
            *byte++ = static_cast<unsigned char>(pixel >> shift);
        }
    }
    setClipboard(new wxBitmapDataObject(wxBitmap(image)));
}

} // namespace orrery
