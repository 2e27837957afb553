"""The HTTP service of `lemmaflow serve`. It needs the extra `serve`."""
