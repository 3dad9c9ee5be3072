background: "#ffffff"
text: "#1b2230"
muted_text: "#667085"
grid: "#e4e7ec"
header: "#eceff4"
accent: "#1760c4"
neutral: "#a9b1be"
message: "#3b3f4a"
suspended: "#d6246e"
error: "#c4160f"
hit: "#ffd21f"
selection: "#101828"
# The first six are from Okabe and Ito's colorblind-safe palette.
categories: ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#5b4a9e", "#a6a12b"]
# Lightness increases monotonically, so the order is visible in grayscale.
sequential: ["#3d1a6b", "#38588c", "#24888c", "#3fb377", "#a5cf38", "#eec21c"]
diverging: ["#17539b", "#6aa6d2", "#dcdee2", "#ee9a62", "#b3301a"]
