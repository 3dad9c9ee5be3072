version: 1
title: Polar tree
shortcut: P
layout: {use: polar}
