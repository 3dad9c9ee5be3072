# The window applies a view of this directory to the selection, after the transforms that are in use.
version: 1
title: Flame graph
shortcut: G
transforms:
  - {use: merge, across-lanes: true}
  - {use: sort, by: label}
layout: {use: icicle, weight: value, flip: true}
style: {color: label}
