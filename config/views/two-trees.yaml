# Shows any tree in two layouts, side by side.
version: 1
panels:
  - title: Polar tree
    layout: {use: polar}
  - title: Christmas tree
    layout: {use: christmas-tree}
