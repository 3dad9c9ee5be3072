# For examples/two_processes.jsonl: the two reorderings together show the complete behavior.
version: 1
layout: {use: timeline}
style: {color: group}
panels:
  - title: From process 1
    transforms:
      - {use: perspective, lanes: [process 1], conflicts: move}
      - {use: synchronize}
  - title: From process 2
    transforms:
      - {use: perspective, lanes: [process 2], conflicts: move}
      - {use: synchronize}
