orrery_add_plugin(format-newick)
