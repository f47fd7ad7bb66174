"""Names in Jupyter's outputs that both the widgets and the commands need."""

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
