background: "#14171d"
text: "#e8ebf0"
muted_text: "#98a2b3"
grid: "#2a303b"
header: "#222833"
accent: "#6db8ff"
neutral: "#5f6978"
message: "#d9dee7"
suspended: "#ff5c9d"
error: "#ff4d42"
hit: "#ffe14d"
selection: "#ffffff"
# The light theme's hues, brightened.
categories: ["#3d9be0", "#f0ad2b", "#1fbf92", "#dd8fba", "#94d4f7", "#f07a2e", "#9585e0", "#cdc752"]
sequential: ["#8f6fd6", "#5f93dc", "#35b8bd", "#58d494", "#b1dc45", "#fde24a"]
diverging: ["#6db8ff", "#3f77ab", "#454b56", "#b56a3c", "#ff8a5c"]
