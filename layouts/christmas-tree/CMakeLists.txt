orrery_add_plugin(layout-christmas-tree)
