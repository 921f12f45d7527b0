"""What a build declares, and what the builds share."""
