collect_ignore = ["format_1"]  # its notebooks are data, not lessons for nbval
