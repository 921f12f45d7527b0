"""One module for each build, named as in the settings. Its `BUILD` is a subclass of `build.Build`."""
