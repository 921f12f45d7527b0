"""A board's files: its settings, the choices made on the page, and its calibration."""
