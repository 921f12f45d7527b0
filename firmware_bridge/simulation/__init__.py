"""The demo's boards. The daemon gets them as it gets a real one, and cannot tell the difference."""
