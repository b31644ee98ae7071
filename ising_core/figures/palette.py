"""Colours, for the canvas and for Matplotlib. They differ in lightness too, so hue is never the only cue."""

COLOURS = {
    "up": "#f5c04a",
    "down": "#2f62b0",
    "undecided": "#9aa0a8",
    "lone": "#aeb4bc",  # a cluster of one node
    "ghost": "#b455d6",  # ghost edges, and the ghost's cluster
    "focus": "#f07c00",  # what is happening now
    "alert": "#e8384f",  # odd nodes, a frustrated cycle, a fault
    "good": "#12a37f",
    "info": "#3d9be9",
}

# By rank: the largest cluster takes the first colour, so that it does not flash from frame to frame.
CLUSTERS = (
    "#12a39a", "#ee7733", "#5b7fe0", "#e8508a", "#9db52c", "#45c0f0",
    "#d43d2a", "#dcb000", "#3f9142", "#f4a0b5", "#a9744f",
)  # fmt: skip

THEMES = {
    "light": {"paper": "#ffffff", "ink": "#1b2330", "faint": "#b9c0ca", "grid": "#e6e9ed"},
    "dark": {"paper": "#171614", "ink": "#f7f6f2", "faint": "#5a5954", "grid": "#2b2a27"},
}
