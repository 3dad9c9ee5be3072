# For examples/requests.jsonl: one round per request, in the order in which the front end handled them.
version: 1
title: Requests as the front end saw them
transforms:
  - {use: group, by: attribute, key: request}
  - {use: perspective, lanes: [front], conflicts: move}
  - {use: synchronize}
layout: {use: timeline}
style: {color: group, label: none}
