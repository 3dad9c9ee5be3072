orrery_add_plugin(format-tree-json)
