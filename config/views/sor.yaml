# For examples/sor.st: each red or black sweep is a round, and its cells start together.
version: 1
title: Red-black SOR, sweep by sweep
transforms:
  - {use: group, by: occurrence, pattern: '^(red|black)/'}
  - {use: group, by: lane, existing: nest}
  - {use: synchronize}
layout: {use: timeline}
style: {color: group, label: none}
